import { evidenceText } from "../core/documents.ts";
import type { SelectorInput } from "../core/models.ts";
import { sum } from "../core/numbers.ts";
import { offersChoice } from "../core/question-forms.ts";
import { EVIDENCE_KINDS, type Proposal } from "./candidates.ts";
import { expectedScore, type Guess } from "./spots.ts";

/** Keeps the logarithm of a probability within a few units. */
const FLOOR = 0.01;

/** What the gain adapter is told about evidence besides its words. A trained adapter depends on this order. */
export function gainInput(question: string, { kind, evidence, guess }: Proposal, guesses: Guess[]): SelectorInput {
  const text = evidenceText(evidence);
  const promise = expectedScore(guess.text, guesses);
  const held = sum(guesses.filter((other) => text.includes(other.text)).map(({ probability }) => probability));
  const features = [
    Math.log(promise + FLOOR),
    promise,
    Math.log(held + FLOOR),
    Math.log(text.length / 100),
    Number(kind === "pair" && offersChoice(question)),
    ...EVIDENCE_KINDS.map((other) => Number(other === kind)),
    0,
  ];
  return { text, features };
}

/** No evidence at all. It is scored like any, and a gain is counted from its score. */
export const NO_EVIDENCE: SelectorInput = { text: "", features: [...new Array(5 + EVIDENCE_KINDS.length).fill(0), 1] };
