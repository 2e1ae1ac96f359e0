import { at } from "../../core/lists.ts";
import { commonest } from "../commonest.ts";
import { LIST_MARK, type Mend } from "../line-ends.ts";
import { LONGEST_HEADING } from "../passages.ts";
import type { Marked } from "../text-builder.ts";
import { type Line, runs } from "./lines.ts";

export interface Paragraph extends Marked {
  /** The size of its type, where it is a heading. */
  headingSize?: number;
}

/** Widths in multiples of the font's size. A narrower line is an item or a cell, unless the next plainly goes on. */
const NARROWEST_COLUMN = 14;
const NARROWEST_WRAP = 7;
/** Type this much larger than the body's is a heading in any font. */
const LARGE = 1.15;
/** A line's column is as wide as the widest of this many lines on either side. */
const NEIGHBOURS = 3;
const SENTENCE_END = /[.!?。！？؟]["'”’)\]]?$/u;
const LOWER_CASE = /^\p{Ll}/u;

const sameSize = (a: number, b: number) => Math.abs(a - b) <= 0.07 * Math.max(a, b);
const step = (line: Line, next: Line) => (next.baseline - line.baseline) / line.size;

/** The usual distance between the lines of a paragraph, in multiples of their size. */
function usualStep(lines: Line[]): number {
  const steps = lines
    .slice(1)
    .map((next, i) => ({ size: step(at(lines, i), next), weight: LOWER_CASE.test(next.text) ? 10 : 1 }))
    .filter(({ size }) => size > 0.9 && size < 2.5);
  return (
    commonest(
      steps,
      ({ size }) => Math.round(size * 10) / 10,
      ({ weight }) => weight,
    ) ?? 1.2
  );
}

function plainlyGoesOn(line: Line, next: Line): boolean {
  if (line.tabular || next.tabular || LIST_MARK.test(next.text) || !LOWER_CASE.test(next.text)) return false;
  return /\p{L}-$/u.test(line.text) || line.width >= NARROWEST_WRAP * line.size;
}

/** The lines of a run that ended only because the next word did not fit. */
function wrappedLines(run: Line[]): Line[] {
  return run.slice(0, -1).filter((line, i) => {
    const next = at(run, i + 1);
    if (plainlyGoesOn(line, next)) return true;
    if (line.tabular || next.tabular || LIST_MARK.test(next.text) || /(?:\. ?){4}/.test(line.text)) return false;
    const column = Math.max(...run.slice(Math.max(0, i - NEIGHBOURS), i + NEIGHBOURS + 1).map(({ width }) => width));
    const nextWord = (next.width * Math.max(1, next.text.indexOf(" "))) / next.text.length;
    return line.width + nextWord > Math.max(NARROWEST_COLUMN * line.size, 0.85 * column);
  });
}

/** Makes a function that gives some of `all` a document's lines as paragraphs and headings. */
export function paragrapher(all: Line[], bodySize: number, mend: Mend): (lines: Line[]) => Paragraph[] {
  const widestStep = 1.2 * usualStep(all);
  const bodyFont = commonest(
    all,
    ({ font }) => font,
    ({ font, text }) => (font ? text.length : 0),
  );

  function adjoins(line: Line, next: Line): boolean {
    if (!sameSize(line.size, next.size)) return false;
    const down = step(line, next);
    // A step up leads to the next column.
    return (down > 0 && down <= widestStep) || (!SENTENCE_END.test(line.text) && plainlyGoesOn(line, next));
  }

  return (lines) => {
    const close = runs(lines, adjoins);
    const wrapped = new Set(close.flatMap(wrappedLines));
    const isProse = (group: Line[] = []) => group.some((line) => wrapped.has(line) && sameSize(line.size, bodySize));
    const standsOut = ({ font }: Line) => font !== undefined && font !== bodyFont;
    const groups = close.flatMap((run) =>
      runs(run, (line, next, { length }) => {
        if (!SENTENCE_END.test(line.text)) {
          const subheading = length === 1 && standsOut(line) && next.font !== line.font && wrapped.has(next);
          return wrapped.has(line) || !subheading;
        }
        const indented = next.start - line.start > 0.7 * line.size && length > 1 && step(line, next) > 0;
        return LIST_MARK.test(next.text) || (wrapped.has(line) && !indented);
      }),
    );
    return groups.map((group, i) => {
      const { size, font } = at(group, 0);
      const following = groups[i + 1];
      // pdf.js does not say which fonts are bold, so any but the body's counts, if it leads into prose.
      const leadsIn = isProse(following) && following?.[0]?.font !== font;
      const bold = leadsIn && group.every(standsOut) && size >= 0.95 * bodySize;
      if (group.length <= 3 && (size >= LARGE * bodySize || bold) && !group.some(({ tabular }) => tabular)) {
        const { text, marks } = mend(group);
        const worded = /\p{L}{2}/u.test(text) && !LOWER_CASE.test(text) && !/^[•–*®©¢-]|[.,;!。]$/.test(text);
        if (worded && text.length <= LONGEST_HEADING) return { text, marks, headingSize: Math.round(size) };
      }
      return mend(group, (line) => wrapped.has(line));
    });
  };
}
