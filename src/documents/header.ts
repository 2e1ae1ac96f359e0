import { distinct } from "../core/lists.ts";
import type { Marked } from "./text-builder.ts";

/** Cells by column, with holes. A merged cell is the same object at each place that it covers. */
export type Row = (Marked | undefined)[];

/** A header lies within this many rows of a table's top. */
const SEARCHED = 12;
/** In characters. */
export const LONGEST_NAME = 100;

export function cellsOf(row: Row): Marked[] {
  return distinct(
    row.filter((cell): cell is Marked => !!cell?.text),
    (cell) => cell,
  );
}

/** A number, date or amount, perhaps with a short unit. */
export function isFigure(text: string): boolean {
  return /^[^\p{L}\d]*\d[^\p{L}]*\p{L}{0,2}$/u.test(text);
}

const isYear = (text: string) => /^(?:19|20)\d\d$/.test(text);

/** Whether a row could name columns. Years and dates can, where the next row has something else under them. */
export function isWorded(row: Row, next: Row = []): boolean {
  const isPeriod = (text = "") => isYear(text) || /^\d{4}-\d\d-\d\d$/.test(text);
  return row.every((cell, column) => {
    const text = cell?.text ?? "";
    if (isPeriod(text)) return !isPeriod(next[column]?.text) && (column > 0 || isPeriod(row[1]?.text));
    return !isFigure(text) && text.length <= LONGEST_NAME;
  });
}

export function hasFigures(row: Row): boolean {
  return cellsOf(row).some(({ text }) => isFigure(text));
}

/** Whether a row has merged labels for groups of the columns under it, and otherwise only names that stand alone. */
function labelsGroups(row: Row = [], under: Row = []): boolean {
  const isMerged = (column: number) => row[column] === row[column - 1] || row[column] === row[column + 1];
  const splits = row.some(
    (cell, column) => cell?.text && cell === row[column + 1] && under[column] !== under[column + 1],
  );
  const isTitle = cellsOf(row).length === 1 && row[under.findIndex((cell) => cell?.text)]?.text;
  const fits = (cell: Row[number], column: number) =>
    !cell?.text || isMerged(column) || !under[column]?.text || under[column] === cell;
  return splits && !isTitle && row.every(fits);
}

/**
 * The rows that name a table's columns, as a range. On a sheet, notes may stand above them, and so they begin with the
 * first of the fullest among the worded rows at the top.
 */
export function findHeader(rows: Row[], onSheet = false): [first: number, end: number] | undefined {
  const top = rows.slice(0, SEARCHED + 1);
  const widest = Math.max(...top.map((row) => cellsOf(row).length));
  const isNote = (row: Row) => cellsOf(row).length <= Math.max(1, onSheet ? widest / 2 : 0);
  const firstData = top.findIndex((row, i) => !isNote(row) && !isWorded(row, top[i + 1]));
  const leading = top.slice(0, firstData < 0 ? -1 : firstData);
  // The corner above the rows' names is often left empty.
  const corner = Math.min(...top.map((row) => row.findIndex((cell) => cell?.text)));
  const fullness = leading.map((row, i) => {
    const filled = labelsGroups(row, top[i + 1]) ? row.filter((cell) => cell?.text).length : cellsOf(row).length;
    return filled > 1 && isWorded(row, top[i + 1]) ? Math.min(widest, filled + Number(!row[corner]?.text)) : 0;
  });
  const fullest = Math.max(0, ...fullness);
  if (fullest < Math.max(2, widest / 2)) return undefined;
  let first = onSheet ? fullness.findIndex((filled) => filled >= 0.85 * fullest) : top.findIndex((row) => !isNote(row));
  if (!fullness[first]) return undefined;
  let end = first + 1;
  const cornerIsFree = () => !top[end]![corner]?.text || top[end]![corner] === top[end - 1]![corner];
  while (fullness[end] && labelsGroups(top[end - 1], top[end]) && (end === first + 1 || cornerIsFree())) end++;
  while (labelsGroups(top[first - 1], top[first])) first--;
  return [first, end];
}
