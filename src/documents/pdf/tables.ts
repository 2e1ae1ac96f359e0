import { at, ranked } from "../../core/lists.ts";
import { commonest } from "../commonest.ts";
import { cellsOf, findHeader, hasFigures, isFigure, type Row } from "../header.ts";
import type { Mend } from "../line-ends.ts";
import { joined, type Marked } from "../text-builder.ts";
import { type Line, marked } from "./lines.ts";
import { type Cell, type DrawnRow, rowsOf } from "./rows.ts";

type Extent = Pick<Cell, "left" | "right">;

export interface DrawnTable {
  rows: Row[];
  columns: Extent[];
  /** Rows at the top that name the columns. */
  headerRows: number;
}

/** A table may have this many rows of one cell in a run, and gaps of this many times its type's size. */
const [MOST_LABELS, WIDEST_GAP] = [2, 4];
const MOST_HEADER_LINES = 5;

const overlap = (a: Extent, b: Extent) => Math.min(a.right, b.right) - Math.max(a.left, b.left);
const textOf = ({ pieces }: Cell) => pieces.map(({ text }) => text).join(" ");
const showsFigures = ({ cells }: DrawnRow) => cells.some((cell) => isFigure(textOf(cell)));

/** Whether the gaps in the row with fewer cells mostly lie under those in the other. */
function aligns(a: DrawnRow, b: DrawnRow): boolean {
  const gaps = ({ cells }: DrawnRow) =>
    cells.slice(1).map(({ left }, i) => ({ left: at(cells, i).right, right: left }));
  const [few, many] = [gaps(a), gaps(b)].sort((x, y) => x.length - y.length) as [Extent[], Extent[]];
  return few.filter((gap) => many.some((other) => overlap(gap, other) > 0)).length > 0.6 * few.length;
}

const fontOf = (row?: DrawnRow) => row?.cells.map(({ pieces }) => at(pieces, 0).font).at(-1);

/** A heading ends a table. So does the header's font, where it comes back after a break over words. */
function startsAnother(row: DrawnRow, first: DrawnRow, last: DrawnRow, afterBreak: boolean): boolean {
  if (row.cells.length === 1) return row.size > 1.15 * Math.max(first.size, last.size);
  const isHeader = fontOf(row) === fontOf(first) && fontOf(row) !== fontOf(last);
  return afterBreak && isHeader && !showsFigures(row);
}

/** The end of the run of aligned rows that starts at `first`. */
function endOfRun(rows: DrawnRow[], first: number): number {
  let last = first;
  for (let i = first + 1; i < rows.length && i - last <= MOST_LABELS + 1; i++) {
    const [row, before] = [at(rows, i), at(rows, i - 1)];
    const gap = (row.top - before.bottom) / row.size;
    if (gap > WIDEST_GAP || gap < -1 || (row.cells.length > 1 && !aligns(at(rows, last), row))) break;
    if (startsAnother(row, at(rows, first), at(rows, last), i - last > 1 || gap > 2.5)) break;
    // A line that runs across the columns is prose.
    if (row.cells.length === 1 && at(rows, last).cells.filter((cell) => overlap(cell, at(row.cells, 0)) > 0).length > 2)
      break;
    if (row.cells.length > 1) last = i;
  }
  return last + 1;
}

/** The columns as the usual rows have them, with those that only some rows fill. */
function columnsOf(rows: DrawnRow[]): Extent[] {
  const full = rows.filter(({ cells }) => cells.length > 1);
  const usual = commonest(
    full,
    ({ cells }) => cells.length,
    ({ cells }) => cells.length,
  );
  const columns: Extent[] = [];
  for (const { left, right } of ranked(full, ({ cells }) => Number(cells.length === usual)).flatMap(
    ({ cells }) => cells,
  )) {
    const [only, second] = columns.filter((column) => overlap(column, { left, right }) > 0);
    if (!only) columns.push({ left, right });
    else if (!second) Object.assign(only, { left: Math.min(only.left, left), right: Math.max(only.right, right) });
  }
  return columns.sort((a, b) => a.left - b.left);
}

function placed(cells: Cell[], columns: Extent[], mend: Mend): Row {
  const row: Row = [];
  for (const cell of cells) {
    const text = mend(cell.pieces.map(marked));
    const covered = [...columns.keys()].filter((i) => overlap(at(columns, i), cell) > 0);
    const nearest = () => ranked(columns.keys(), (i) => overlap(at(columns, i), cell));
    for (const i of covered.length ? covered : nearest().slice(0, 1))
      row[i] = row[i] ? joined([row[i], text], " ") : text;
  }
  return row;
}

/** Where a file draws line by line, a wrapped cell's further lines arrive as rows with nothing in their first column. */
function unwrapped(drawn: DrawnRow[], rows: Row[], mend: Mend): Row[] {
  const found: Row[] = [];
  for (const [i, row] of rows.entries()) {
    const [upper, close] = [
      found.at(-1),
      i > 0 && at(drawn, i).top - at(drawn, i - 1).bottom < 1.45 * at(drawn, i).size,
    ];
    const cells = cellsOf(row);
    const goesOn = cells.length < cellsOf(upper ?? []).length && cells.every(({ text }) => /^\p{Ll}/u.test(text));
    if (upper && close && (goesOn || !row[0]) && !hasFigures(row)) {
      for (const cell of cells) {
        const column = row.indexOf(cell);
        upper[column] = mend([upper[column], cell].filter((part): part is Marked => !!part));
      }
    } else found.push(row);
  }
  return found;
}

/** The rows above the first with a figure name the columns. Without figures, a first row in its own font does. */
function countHeader(drawn: DrawnRow[], rows: Row[]): number {
  const [first, end = 0] = findHeader(rows) ?? [];
  if (first === undefined) return 0;
  const hasDigits = ({ cells }: DrawnRow) => cells.some((cell) => /^\S*\d\S*$/.test(textOf(cell)));
  const data = rows.findIndex((row, i) => i >= end && hasFigures(row));
  const body = drawn.slice(end);
  const wrapped = (i: number) => at(drawn, i).top - at(drawn, i - 1).bottom < 1.3 * at(drawn, i).size;
  const stacked =
    data > 0 &&
    data <= MOST_HEADER_LINES &&
    rows.slice(end, data).every((row, i) => wrapped(end + i) && cellsOf(row).length > 1);
  if (stacked && rows.slice(data).filter(hasFigures).length > 0.8 * (rows.length - data)) return data;
  const distinctive =
    fontOf(drawn[end - 1]) !== fontOf(drawn.at(-1)) || body.filter(hasDigits).length > 0.7 * body.length;
  const names = cellsOf(at(rows, first)).map(({ text }) => text);
  const isCaption = names.length === 2 && names.some((name) => /\d|:$|(?:\S+ ){4}/.test(name));
  return distinctive && !isCaption ? end : 0;
}

/** A name at the left of its column need not stand over figures at the right, and a group's label is centred. */
function alignHeader(header: Row[], body: Row[], columns: Extent[]): void {
  const isUsed = (rows: Row[], column: number) => rows.some((row) => row[column]);
  const middle = (column: number) => (at(columns, column).left + at(columns, column).right) / 2;
  for (const column of [...columns.keys()].filter((i) => !isUsed(body, i))) {
    const nameless = [column + 1, column - 1].find((i) => isUsed(body, i) && !isUsed(header, i));
    if (nameless !== undefined) for (const row of header) [row[nameless], row[column]] = [row[column], undefined];
  }
  const names = header.at(-1) ?? [];
  for (const row of header.slice(0, -1)) {
    const labels = cellsOf(row.filter((_, column) => names[column]));
    if (labels.length < 2 || labels.length > cellsOf(names).length / 2) continue;
    const centres = labels.map((label) => (middle(row.indexOf(label)) + middle(row.lastIndexOf(label))) / 2);
    for (const [i, centre] of centres.entries()) {
      const reach = Math.min(centre - (centres[i - 1] ?? -Infinity), (centres[i + 1] ?? Infinity) - centre) / 2;
      for (const column of columns.keys())
        if (names[column] && Math.abs(middle(column) - centre) < reach) row[column] ??= labels[i];
    }
  }
}

function tableOf(drawn: DrawnRow[], mend: Mend): DrawnTable | undefined {
  const full = drawn.filter(({ cells }) => cells.length > 1);
  const columns = columnsOf(drawn);
  const isLabelled = ({ cells }: DrawnRow) =>
    /^(?:\S|\(?\w{1,3}[.)])$/.test(textOf(at(cells, 0))) && cells.length === 2;
  const spaced = full.some(({ lines }) => lines.length > 1 || at(lines, 0).tabular);
  const figured = full.filter(showsFigures).length > full.length / 2;
  if (full.length < 2 || columns.length < 2 || full.every(isLabelled) || !(spaced || figured)) return undefined;
  const rows = drawn.map(({ cells }) => placed(cells, columns, mend));
  const headerRows = countHeader(drawn, rows);
  if (!headerRows && (columns.length < 3 || full.length < 3)) return undefined;
  const body = unwrapped(drawn.slice(headerRows), rows.slice(headerRows), mend);
  const header = rows.slice(0, headerRows);
  alignHeader(header, body, columns);
  return { rows: [...header, ...body], columns, headerRows };
}

/** A page's tables, and the lines between them. */
export function findTables(lines: Line[], mend: Mend): (DrawnTable | Line[])[] {
  const rows = rowsOf(lines);
  const parts: (DrawnTable | Line[])[] = [];
  for (let first = 0, end = 0; first < rows.length; first = end) {
    end = at(rows, first).cells.length > 1 ? endOfRun(rows, first) : first + 1;
    const [run, before] = [rows.slice(first, end), parts.at(-1)];
    const table = run.length > 1 ? tableOf(run, mend) : undefined;
    if (!table && Array.isArray(before)) before.push(...run.flatMap((row) => row.lines));
    else parts.push(table ?? run.flatMap((row) => row.lines));
  }
  return parts;
}

/** The names that a table with no header takes over from the one that ended the page before, if their columns agree. */
export function carriedNames(table: DrawnTable, before: DrawnTable, names: string[]): string[] | undefined {
  const places = table.columns.map((column) => before.columns.findIndex((other) => overlap(column, other) > 0));
  const agrees = !places.includes(-1) && new Set(places).size === places.length && places.length >= 0.7 * names.length;
  return agrees ? places.map((place) => names[place] ?? "") : undefined;
}
