import type { Block, PassageSpan } from "../core/documents.ts";
import { sentences } from "../core/sentences.ts";

/** In characters: about 120 words, which the embedder reads whole and a small generator can still use. */
export const PASSAGE_LENGTH = 750;
/** A passage at least this long ends with its paragraph. */
const LONG_ENOUGH = 300;
export const LONGEST_HEADING = 120;

/**
 * Splits a text between sentences, never across a heading or a page. A passage's title is the document's, then the
 * heading above it. A heading with nothing under it becomes a passage itself, so that no text is lost.
 */
export function splitPassages(title: string, text: string, blocks: Block[]): PassageSpan[] {
  const passages: PassageSpan[] = [];
  let open: PassageSpan | undefined;
  let section = title;
  for (const [i, block] of blocks.entries()) {
    if (block.kind === "heading") {
      const heading = text.slice(block.start, block.end);
      const fits = heading.length <= LONGEST_HEADING;
      const next = blocks[i + 1];
      if (blocks[i - 1]?.kind !== "heading" || open?.page !== block.page) open = undefined;
      section = fits && heading !== title ? `${title} › ${heading}` : title;
      if (open) open.title = section;
      if (fits && !open && (heading === title ? next : next && next.kind !== "heading")) continue;
    }
    if (open && (open.page !== block.page || (block.kind === "paragraph" && open.end - open.start >= LONG_ENOUGH))) {
      open = undefined;
    }
    const whole = block.kind === "table-row" && block.end - block.start <= PASSAGE_LENGTH;
    for (const { start, end } of whole ? [block] : sentences(text, block)) {
      if (open && end - open.start <= PASSAGE_LENGTH) open.end = end;
      else {
        open = { title: section, start, end, ...(block.page && { page: block.page }) };
        passages.push(open);
      }
    }
  }
  return passages;
}
