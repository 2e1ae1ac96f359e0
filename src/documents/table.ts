import { cellsOf, findHeader, hasFigures, isWorded, LONGEST_NAME, type Row } from "./header.ts";
import { joined, type Marked, oneLine, type TextBuilder } from "./text-builder.ts";

export interface Table {
  rows: Row[];
  /** How many rows the file itself marks as the header. Without it, they are looked for. */
  headerRows?: number;
  /** The columns' names, for a table that goes on from the page before. */
  names?: string[];
  page?: number;
}

export interface SpanningCell {
  text: string;
  across?: number;
  down?: number;
}

const WIDEST_SPAN = 100;

/** Lays out cells that are listed once, at the first place that they cover. */
export function laidOut(listed: SpanningCell[][]): Row[] {
  const rows: Row[] = listed.map(() => []);
  for (const [top, cells] of listed.entries()) {
    let left = 0;
    for (const { text, across = 1, down = 1 } of cells) {
      while (rows[top]![left]) left++;
      const cell = { text: oneLine(text) };
      const right = left + Math.min(across, WIDEST_SPAN);
      for (const row of rows.slice(top, top + down))
        for (let column = left; column < right; column++) row[column] = cell;
      left = right;
    }
  }
  return rows;
}

function namesOf(header: Row[]): string[] {
  const width = Math.max(0, ...header.map(({ length }) => length));
  return Array.from({ length: width }, (_, column) =>
    cellsOf(header.map((row) => row[column]))
      .map(({ text }) => text)
      .join(" ")
      .replace(/[:\s]+$/, "")
      .slice(0, LONGEST_NAME),
  );
}

function named(row: Row, names: string[]): Marked {
  const cells: Marked[] = [];
  // Holes are skipped, so a cell far out on a sheet costs no more than a near one.
  row.forEach((cell, column) => {
    if (cell?.text && cell !== row[column - 1]) cells.push(names[column] ? joined([names[column], cell], ": ") : cell);
  });
  return joined(cells, "; ");
}

/** Two columns of words are as likely to be labels and their values as to have a header. */
function guessHeader(rows: Row[]): [number, number] | undefined {
  const found = findHeader(rows);
  if (!found) return undefined;
  const [names, body] = [cellsOf(rows[found[1] - 1]!), rows.slice(found[1])];
  const mostlyCoded = body.filter((row) => cellsOf(row).some(({ text }) => /\d/.test(text))).length > 0.7 * body.length;
  const labelled = names.some(({ text }) => text.endsWith(":"));
  return !labelled && (names.length > 2 || (mostlyCoded && body.length > 1)) ? found : undefined;
}

/** Adds a block for each row, with each cell beside its column's name, and returns those names. */
export function addTable(builder: TextBuilder, table: Table): string[] {
  const { page, headerRows } = table;
  const rows = table.rows.filter((row, i) => i < (headerRows ?? 0) || cellsOf(row).length);
  const [first, end] = headerRows === undefined ? (guessHeader(rows) ?? [0, 0]) : [0, headerRows];
  const names = end > first ? namesOf(rows.slice(first, end)) : (table.names ?? []);
  for (const [i, row] of rows.entries()) {
    const cells = cellsOf(row);
    // A cell that stands alone at the left of a wide table heads the rows below it.
    const isLabel = cells.length === 1 && (names.length > 2 || row[0] === row[1]) && row[0] === cells[0];
    const content = i < end || isLabel || !names.length ? joined(cells, " | ") : named(row, names);
    builder.add(content, { kind: "table-row", ...(page && { page }) });
  }
  return names;
}

/** Adds a sheet, which may hold notes and several tables. After empty rows, words above figures start a new one. */
export function addSheet(builder: TextBuilder, rows: Row[]): void {
  const tables: Row[][] = [[]];
  let afterGap = false;
  for (const [i, row] of rows.entries()) {
    const table = tables.at(-1)!;
    if (afterGap && cellsOf(row).length && startsTable(rows.slice(i, i + 8), table.slice(-8))) tables.push([row]);
    else if (cellsOf(row).length) table.push(row);
    afterGap = !cellsOf(row).length;
  }
  for (const table of tables) {
    const [first = 0, end = 0] = findHeader(table, true) ?? [];
    for (const [i, note] of table.slice(0, first).entries()) {
      const text = joined(cellsOf(note), " | ");
      // As a heading, the table's caption goes with each of its passages.
      builder.add(
        text,
        i === first - 1 && cellsOf(note).length < 3 ? { kind: "heading", level: 2 } : { kind: "paragraph" },
      );
    }
    addTable(builder, { rows: table.slice(first), headerRows: end - first });
  }
}

function startsTable(coming: Row[], before: Row[]): boolean {
  const filled = coming.filter((row) => cellsOf(row).length);
  const [, end = 0] = findHeader(filled, true) ?? [];
  const last = before.findLast((row) => cellsOf(row).length > 1);
  return end > 0 && hasFigures(filled[end] ?? []) && !!last && !isWorded(last);
}
