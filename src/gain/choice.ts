import { at } from "../core/lists.ts";
import type { Draft } from "../core/models.ts";
import { argmax, mean, sum } from "../core/numbers.ts";
import { isClosed, offersChoice } from "../core/question-forms.ts";
import { tokenF1 } from "../core/scoring.ts";
import { shareIn, terms } from "../core/terms.ts";
import WEIGHTS from "./choice-weights.json" with { type: "json" };
import { echoOf, expectedScore, type Guess } from "./spots.ts";

/** A first answer that is expected to score this much is not worth a second opinion. */
const SURE = 0.55;

export function leavesDoubt(question: string, { text }: Draft, guesses: Guess[]): boolean {
  return !isClosed(question) && expectedScore(text, guesses) < SURE;
}

/** What each answer is judged by, given them in the order of their evidence. The weights depend on this order. */
export function choiceFeatures(question: string, drafts: Draft[], guesses: Guess[]): number[][] {
  const asked = new Set(terms(question));
  return drafts.map(({ text, certainties }, place) => {
    const expected = expectedScore(text, guesses);
    const others = drafts.filter((_, i) => i !== place);
    return [
      expected,
      Math.log(expected + 0.02),
      mean(certainties),
      at(certainties, 0),
      sum(others.map((other) => tokenF1(text, [other.text]))) / drafts.length,
      echoOf(question, text),
      offersChoice(question) ? shareIn(new Set(terms(text)), asked) : 0,
      Math.log1p(place),
      Math.log(certainties.length),
    ];
  });
}

/** The place of the answer that is likeliest to be right. */
export function chooseAnswer(question: string, drafts: Draft[], guesses: Guess[]): number {
  const features = choiceFeatures(question, drafts, guesses);
  return argmax(features.map((row) => sum(row.map((value, i) => value * at(WEIGHTS, i)))));
}
