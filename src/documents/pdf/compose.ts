import { at, ranked } from "../../core/lists.ts";
import { commonest } from "../commonest.ts";
import { lineMender } from "../line-ends.ts";
import { addTable } from "../table.ts";
import { type Marked, TextBuilder } from "../text-builder.ts";
import { type Paragraph, paragrapher } from "./layout.ts";
import type { Line } from "./lines.ts";
import { runningLines } from "./margins.ts";
import { inReadingOrder } from "./order.ts";
import { carriedNames, type DrawnTable, findTables } from "./tables.ts";

export interface Page {
  lines: Line[];
  /** What was entered in the page's form, as "name: value", and the notes stuck on it. */
  entries: Marked[];
}

const DEEPEST_LEVEL = 6;
/** In characters from the start. */
const LATEST_TITLE = 600;

function bodySizeOf(pages: Line[][]): number {
  return (
    commonest(
      pages.flat(),
      ({ size }) => size,
      ({ text }) => text.length,
    ) ?? 0
  );
}

/** The text of printed pages, whether from a text layer or from OCR, and their title if the first page has one. */
export function compose(pages: Page[]) {
  const drawn = pages.map(({ lines }) => lines);
  const bodySize = bodySizeOf(drawn);
  const { running, firsts } = runningLines(drawn, bodySize);
  // A running line may be the only place that names the author or the edition, so it is kept once.
  const lines = drawn.map((page) => inReadingOrder(page.filter((line) => !running.has(line) || firsts.has(line))));
  const mend = lineMender(lines.flat().map(({ text }) => text));
  const paragraphsOf = paragrapher(lines.flat(), bodySize, mend);
  const parts = lines.map((page) =>
    findTables(page, mend).flatMap<Paragraph | { table: DrawnTable }>((part) =>
      Array.isArray(part) ? paragraphsOf(part) : [{ table: part }],
    ),
  );
  const headingSizes = parts.flat().flatMap((part) => ("headingSize" in part && part.headingSize) || []);
  const sizes = ranked(new Set(headingSizes), (size) => size);

  const builder = new TextBuilder();
  let open: { table: DrawnTable; names: string[]; page: number } | undefined;
  for (const [i, onPage] of parts.entries()) {
    const page = i + 1;
    for (const [place, part] of onPage.entries()) {
      if ("table" in part) {
        const { table } = part;
        const goesOn = open && (open.page === page || (open.page === page - 1 && place < 2));
        const names = open && goesOn ? carriedNames(table, open.table, open.names) : undefined;
        open = { table, page, names: addTable(builder, { ...table, names, page }) };
      } else {
        const level = part.headingSize && Math.min(sizes.indexOf(part.headingSize) + 1, DEEPEST_LEVEL);
        builder.add(part, level ? { kind: "heading", level, page } : { kind: "paragraph", page });
        if (level || place < onPage.length - 2) open = undefined;
      }
    }
    for (const entry of at(pages, i).entries) builder.add(entry, { kind: "list-item", page });
  }
  // A PDF's stored title is too often a file name or "Untitled".
  const [top, ...rivals] = builder.blocks.filter(({ level }) => level === 1);
  const isTitle = top?.page === 1 && rivals.length === 0 && top.start < LATEST_TITLE;
  return { ...builder, title: isTitle ? builder.text.slice(top.start, top.end) : undefined, pages: pages.length };
}
