import type { Span } from "./documents.ts";

/** In characters. Text that runs on for longer is cut at a pause, or else at a space. */
export const LONGEST_SENTENCE = 600;
/** The segmenter slows quadratically, so it is given this many characters at a time. */
const WINDOW = 4 * LONGEST_SENTENCE;

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });
const ABBREVIATION =
  /(?:^|[\s(."“])(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sr|Gen|Col|Lt|Sgt|Capt|Rev|Hon|Gov|Sen|Rep|Nos?|Vol|Fig|Art|Sec|Bros|vs?|cf|e\.g|i\.e|al|approx|ca?|b|d)\. *$|^\s*[\d.]+\. *$/u;

/** The segmenter ends no sentence before a small letter, and so runs on through a contract's "(b) The…". */
const BEFORE_CLAUSE = /(?<=\p{L}{2}[)"”]?\. +)\((?:[a-z]|[ivx]{1,4})\) +\p{Lu}/gu;

/** "15.3 Governing Law." says nothing without the sentence that follows it on its line. */
const RUN_IN_HEADING =
  /^\s*(?:\d+(?:\.\d+)*\.|\d+(?:\.\d+)+|\([a-z]{1,4}\)) +(?:(?:\p{Lu}[\p{L}'’/-]*|of|and|or|to|for|by|in|on|the)[,;]? +){0,7}\p{Lu}[\p{L}'’/-]*\. +/u;

/** The numbered heading that a text opens with, or "". */
export function runInHeading(text: string): string {
  return RUN_IN_HEADING.exec(text)?.[0] ?? "";
}

function* possibleEnds(window: string): Generator<number> {
  for (const { index, segment } of segmenter.segment(window)) {
    if (segment.includes("(")) for (const clause of segment.matchAll(BEFORE_CLAUSE)) yield index + clause.index;
    yield index + segment.length;
  }
}

function sentenceLength(window: string): number {
  for (const end of possibleEnds(window)) {
    if (end > LONGEST_SENTENCE) break;
    const runsOn = ABBREVIATION.test(window.slice(Math.max(0, end - 16), end)) || runInHeading(window).length === end;
    if (end === window.length || !runsOn) return end;
  }
  const pause = Math.max(...["; ", ", "].map((mark) => window.lastIndexOf(mark, LONGEST_SENTENCE - 1)));
  if (pause > LONGEST_SENTENCE / 2) return pause + 1;
  const space = window.lastIndexOf(" ", LONGEST_SENTENCE);
  if (space > 0) return space;
  return LONGEST_SENTENCE - Number(window.codePointAt(LONGEST_SENTENCE - 1)! > 0xffff);
}

/** The sentences of a stretch of text, without the space around them. A line break ends a sentence. */
export function sentences(text: string, within: Span = { start: 0, end: text.length }): Span[] {
  const found: Span[] = [];
  for (let start = within.start; start < Math.min(within.end, text.length);) {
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
