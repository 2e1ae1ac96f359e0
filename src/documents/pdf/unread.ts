import type { Block } from "../../core/documents.ts";
import { GainfulError } from "../../core/errors.ts";
import type { Scan } from "../ocr/recognise.ts";

const OTHER_LANGUAGE = "If it is not in English, add its language for OCR and then add the file again.";

/** Ascending numbers as "2, 5–9". */
function ranges(numbers: number[]): string {
  const listed = new Set(numbers);
  const lasts = numbers.filter((number) => !listed.has(number + 1));
  const firsts = numbers.filter((number) => !listed.has(number - 1));
  return firsts.map((first, i) => (first === lasts[i] ? first : `${first}–${lasts[i]}`)).join(", ");
}

/** Warnings that list the pages which were not read, or not well. It throws if none was read. */
export function reportOnPages(
  { blocks, pages }: { blocks: Block[]; pages: number },
  scans: Map<number, Scan>,
  { damaged = [], figured = [] }: { damaged?: number[]; figured?: number[] } = {},
): string[] {
  if (damaged.length === pages) {
    throw new GainfulError("unreadable", "It is damaged: no page could be read. Download or export it again.");
  }
  const all = Array.from({ length: pages }, (_, i) => i + 1);
  const worded = new Set([...blocks.map(({ page }) => page), ...damaged]);
  const unread = all.filter((page) => !worded.has(page) || scans.get(page)?.lines.length === 0);
  if (!blocks.length || (scans.size === pages && unread.length === pages && blocks.length < 2)) {
    throw new GainfulError("empty", scans.size ? `OCR found no text in it. ${OTHER_LANGUAGE}` : "Its pages are blank.");
  }
  const doubtful = all.filter((page) => scans.get(page)?.doubtful && !unread.includes(page));
  // pdf.js stops counting at a break in the list of pages.
  const onwards = damaged.includes(pages) ? ", and any after that" : "";
  return [
    unread.length && `Pages that are blank, or whose pictures gave no text: ${ranges(unread)}.`,
    figured.length && `Pages with little text, where any figure was not read: ${ranges(figured)}.`,
    doubtful.length && `Pages that OCR could read only in part: ${ranges(doubtful)}. ${OTHER_LANGUAGE}`,
    damaged.length && `Damaged pages were left out: ${ranges(damaged)}${onwards}.`,
  ].filter((warning) => typeof warning === "string");
}
