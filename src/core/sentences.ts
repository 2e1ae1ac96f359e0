import type { Span } from "./documents.ts";

/** In characters. Text that runs on for longer is cut at a space. */
export const LONGEST_SENTENCE = 600;
/** The segmenter slows quadratically, so it is given this many characters at a time. */
const WINDOW = 4 * LONGEST_SENTENCE;

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });
const ABBREVIATION =
  /(?:^|[\s(."“])(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sr|Gen|Col|Lt|Sgt|Capt|Rev|Hon|Gov|Sen|Rep|Nos?|Vol|Fig|Art|Sec|Bros|vs?|cf|e\.g|i\.e|al|approx|ca?|b|d)\. *$|^\s*[\d.]+\. *$/u;

function sentenceLength(window: string): number {
  for (const { index, segment } of segmenter.segment(window)) {
    const end = index + segment.length;
    if (end > LONGEST_SENTENCE) break;
    if (end === window.length || !ABBREVIATION.test(window.slice(Math.max(0, end - 16), end))) return end;
  }
  const space = window.lastIndexOf(" ", LONGEST_SENTENCE);
  if (space > 0) return space;
  return LONGEST_SENTENCE - Number(window.codePointAt(LONGEST_SENTENCE - 1)! > 0xffff);
}

/** The sentences of a stretch of text, without the space around them. A line break ends a sentence. */
export function sentences(text: string, within: Span = { start: 0, end: text.length }): Span[] {
  const found: Span[] = [];
  for (let start = within.start; start < Math.min(within.end, text.length); ) {
    const window = text.slice(start, Math.min(start + WINDOW, within.end));
    const piece = window.slice(0, sentenceLength(window));
    const first = piece.search(/\S/);
    if (first >= 0) found.push({ start: start + first, end: start + piece.trimEnd().length });
    start += piece.length;
  }
  return found;
}

/** Whether an English sentence opens with a pronoun. */
export function refersBack(sentence: string): boolean {
  return /^(?:He|She|It|They|His|Her|Its|Their)\b/.test(sentence);
}
