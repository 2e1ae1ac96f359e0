/** Whether evidence that is about a question's subject also answers it. */
import { logistic } from "../core/numbers.ts";
import { isClosed, offersChoice, wantsLongAnswer } from "../core/question-forms.ts";
import WEIGHTS from "./answerable-weights.json" with { type: "json" };

const ASKING = /\b(?:what|which|who(?:m|se)?|when|where|why|how)\b/i;
const ENGLISH = /\b(?:the|of|and|is|are|for|with|that|from)\b/i;
/** Beyond this the reading model is no surer. */
const WIDEST_MARGIN = 12;

/** The reading model knows English, and finds no yes, no, choice or explanation in a text. */
export function canBeExamined(question: string): boolean {
  const wantsPhrase = !isClosed(question) && !offersChoice(question) && !wantsLongAnswer(question);
  return wantsPhrase && (ASKING.test(question) || ENGLISH.test(question));
}

export interface Findings {
  /** The best passage's logit. */
  relevance: number;
  /** Whether the locator's best text joins two passages, which the reading model is poor at. */
  isHop: boolean;
  /** The reading model's, for the best of the texts that it has read. */
  margin: number;
}

/** The weights depend on this order. */
export function answerableFeatures(question: string, { relevance, isHop, margin }: Findings): number[] {
  // It learned from whole questions, so its finding nothing for key words counts for little.
  const least = ASKING.test(question) ? -WIDEST_MARGIN : 0;
  return [
    1,
    relevance / 5,
    Math.min(1, relevance) / 5,
    Number(isHop),
    Math.max(least, Math.min(WIDEST_MARGIN, margin)) / 5,
  ];
}

export function isAnswerable(features: number[]): boolean {
  return logistic(features, WEIGHTS) >= 0.5;
}
