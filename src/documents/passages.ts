import type { Block, PassageSpan, Span } from "../core/documents.ts";
import { sentences } from "../core/sentences.ts";

/** In characters: about 120 words, which the embedder reads whole and a small generator can still use. */
export const PASSAGE_LENGTH = 750;
/** A passage at least this long ends with its paragraph. */
const LONG_ENOUGH = 300;
export const LONGEST_HEADING = 120;

/** True for one row in eight, by its content. Passages start at these, so a new row moves only the cuts near it. */
function isLandmark(text: string, { start, end }: Span): boolean {
  let total = 0;
  for (let i = start; i < end; i++) total += text.charCodeAt(i);
  return total % 8 === 0;
}

/** A row's cells, each with its column's name, and the sentences of any that is long. */
function cellsOf(text: string, row: Span): Span[] {
  return Array.from(text.slice(row.start, row.end).matchAll(/.+?(?:;(?= )|$)/gs)).flatMap(({ 0: cell, index }) =>
    sentences(text, { start: row.start + index, end: row.start + index + cell.length }),
  );
}

/**
 * Splits a text between sentences, never across a heading or a page. A passage's title is the document's, then the
 * two headings above it. A heading with nothing under it becomes a passage itself, so that no text is lost.
 */
export function splitPassages(title: string, text: string, blocks: Block[]): PassageSpan[] {
  const passages: PassageSpan[] = [];
  let open: PassageSpan | undefined;
  let section = title;
  /** The headings above, by level. */
  const outline: string[] = [];
  for (const [i, block] of blocks.entries()) {
    if (block.kind === "heading") {
      const heading = text.slice(block.start, block.end);
      const fits = heading.length <= LONGEST_HEADING;
      const next = blocks[i + 1];
      if (blocks[i - 1]?.kind !== "heading" || open?.page !== block.page) open = undefined;
      outline.length = (block.level ?? 1) - 1;
      const above = outline.findLast(Boolean);
      outline.push(fits && heading !== title ? heading : "");
      section = [title, above && above.length < LONGEST_HEADING / 2 && above, outline.at(-1)]
        .filter(Boolean)
        .join(" › ");
      if (open) open.title = section;
      if (fits && !open && (heading === title ? next : next && next.kind !== "heading")) continue;
    }
    if (open && (open.page !== block.page || (block.kind === "paragraph" && open.end - open.start >= LONG_ENOUGH))) {
      open = undefined;
    }
    const whole = block.kind === "table-row" && block.end - block.start <= PASSAGE_LENGTH;
    const cut = block.kind === "table-row" && !whole;
    if (cut || (whole && isLandmark(text, block) && open && open.end - open.start >= LONG_ENOUGH)) open = undefined;
    // Each part of a long row has to say which row it is from.
    const name = cut
      ? `${section} › ${/^.{0,60}?(?=; | \| |$)|^.{60}/mu.exec(text.slice(block.start, block.end))}`
      : section;
    for (const { start, end } of whole ? [block] : cut ? cellsOf(text, block) : sentences(text, block)) {
      if (open && end - open.start <= PASSAGE_LENGTH) open.end = end;
      else {
        open = { title: name, start, end, ...(block.page && { page: block.page }) };
        passages.push(open);
      }
    }
    if (cut) open = undefined;
  }
  return passages;
}
