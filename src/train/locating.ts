import { isVerdict } from "../answer/support.ts";
import type { Span } from "../core/documents.ts";
import { ranked } from "../core/lists.ts";
import type { SelectorInput } from "../core/models.ts";
import { softmax } from "../core/numbers.ts";
import { plausibility } from "../gain/readings.ts";
import type { Lesson } from "./distil.ts";

const LETTER = "\\p{L}\\p{N}";

/** Where an accepted answer stands in a text, whatever its case and punctuation. */
export function answerSpans(text: string, answers: string[]): Span[] {
  return answers.flatMap((answer) => {
    const words = answer.match(new RegExp(`[${LETTER}]+`, "gu"));
    if (!words) return [];
    const pattern = new RegExp(`(?<![${LETTER}])${words.join(`[^${LETTER}]{0,4}`)}(?![${LETTER}])`, "giu");
    return Array.from(text.matchAll(pattern), ({ 0: found, index }) => ({ start: index, end: index + found.length }));
  });
}

/** Nothing for yes and no, which stand in no passage, or where no reading holds the answer. */
export function locatingLesson(
  { question, answers }: { question: string; answers: string[] },
  readings: SelectorInput[],
  group: Lesson["group"],
): Lesson | undefined {
  const texts = ranked(readings, plausibility).map((input) => ({
    ...input,
    answers: answerSpans(input.text, answers),
  }));
  const holding = texts.map((text) => (text.answers.length ? 0 : -Infinity));
  if (answers.some(isVerdict) || !holding.includes(0)) return undefined;
  return { question, texts, target: softmax(holding), group };
}
