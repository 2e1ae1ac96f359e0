import type { Excerpt, Passage } from "../core/documents.ts";

export interface TableRow {
  /** Its first line, where it is cut across passages. */
  excerpt: Excerpt;
  cells: Map<string, string>;
}

export interface Table {
  document: string;
  title: string;
  columns: string[];
  rows: TableRow[];
}

/** Cells as `documents/table.ts` writes them. A leading one may have no name. */
function cellsOf(line: string): Map<string, string> {
  const parts = line
    .split(/; (?=[^;]{1,100}?: )/)
    .map((cell) => /^([^;]{1,100}?): (.*)$/s.exec(cell)?.slice(1) ?? ["", cell]);
  return new Map(parts as [string, string][]);
}

/** A document's tables. Rows under one heading belong together for as long as most of their columns are the same. */
export function tablesIn(text: string, rows: { start: number; end: number }[], passages: Passage[]): Table[] {
  const tables: Table[] = [];
  let place = 0;
  let open: Table | undefined;
  for (const { start, end } of rows) {
    while ((passages[place + 1]?.start ?? Infinity) <= start) place++;
    const [passage, cells] = [passages[place], cellsOf(text.slice(start, end))];
    const names = [...cells.keys()].filter(Boolean);
    if (!passage || !names.length) continue;
    const known = names.filter((name) => open?.columns.includes(name)).length;
    const isSame = open && known >= names.length / 2 && passage.title.startsWith(open.title);
    const title = end - start > passage.text.length ? passage.title.replace(/ › [^›]*$/, "") : passage.title;
    if (!open || !isSame) tables.push((open = { document: passage.document, title, columns: [], rows: [] }));
    open.columns.push(...names.filter((name) => !open!.columns.includes(name)));
    const excerpt = { passage, start: start - passage.start, end: Math.min(end - passage.start, passage.text.length) };
    open.rows.push({ excerpt, cells });
  }
  return tables.filter(({ rows }) => rows.length > 1);
}

/** A column's numbers as they were displayed, with NaN for a cell that is none. One decimal comma decides for all. */
export function numbersOf(cells: string[]): number[] {
  const hasCommas = cells.some((cell) => /\d,(?:\d{1,2}|\d{4,})(?!\d)|\d\.\d{3}[.,]\d/.test(cell));
  return cells.map((cell) => {
    const [, opening = "", digits] = /^([^\p{L}\d.,]*)(?:[A-Z]{3} ?)?([\d.,][\d.,'’\s]*)[^\d]{0,5}$/u.exec(cell) ?? [];
    const plain = digits?.replace(hasCommas ? /[.'’\s]/g : /[,'’\s]/g, "").replace(",", ".");
    return Number(plain) * (/[-−(]/.test(opening) ? -1 : 1);
  });
}
