/** Whether evidence that is about a question's subject also answers it. */
import type { Entailment } from "../core/models.ts";
import { logistic } from "../core/numbers.ts";
import { isClosed, offersChoice } from "../core/question-forms.ts";
import WEIGHTS from "./answerable-weights.json" with { type: "json" };
import { changeIn, isNegated } from "./changes.ts";

const ASKING = /\b(?:how (?:many|much|long|far|old)|what|which|who(?:m|se)?|when|where|why|how)\b/i;

/** The question with a guess in the place of its asking word. Nothing, for a question that no phrase answers. */
export function asStatement(question: string, guess: string): string | undefined {
  if (!ASKING.test(question) || isClosed(question) || offersChoice(question)) return undefined;
  return `${question
    .replace(/\?\s*$/, "")
    .replace(/\b(?:did|does|do) /i, "")
    .replace(ASKING, () => guess)}.`;
}

export interface Findings extends Entailment {
  question: string;
  /** The sentences around the best guess, and the passages that they are from. */
  premise: string;
  passages: string;
  relevance: number;
  /** The locator's logit for its best text. */
  located: number;
}

/** The weights depend on this order. */
export function answerableFeatures({
  question,
  premise,
  passages,
  relevance,
  located,
  entails,
  contradicts,
}: Findings): number[] {
  return [
    1,
    relevance / 5,
    located / 5,
    entails,
    Math.log(entails + 0.01) / 4,
    contradicts,
    Number(!!changeIn(question, [premise], passages)),
    Number(isNegated(question) && !isNegated(premise)),
  ];
}

export function isAnswerable(features: number[]): boolean {
  return logistic(features, WEIGHTS) >= 0.5;
}
