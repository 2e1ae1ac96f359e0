import { at } from "../core/lists.ts";
import type { SelectorInput } from "../core/models.ts";
import { softmax } from "../core/numbers.ts";
import { holdsAnswer } from "../core/scoring.ts";
import { NO_EVIDENCE } from "../gain/features.ts";
import type { Lesson } from "./distil.ts";
import { type Example, evidenceKey, type Labels } from "./label.ts";

export interface Mix {
  /** The share of a target that comes from measured gains. The rest is spread over the evidence that holds the answer. */
  gainShare: number;
  /** Whether gains are by plain perplexity, not the contrastive one. */
  plain: boolean;
  /** Gains are multiplied by this before the softmax. */
  sharpness: number;
}

/** What the shipped selector was trained with, chosen on held-out train questions. */
export const MIX: Mix = { gainShare: 0.5, plain: false, sharpness: 3 };

const GROUP = { size: 12, rows: 2 };

/**
 * A distribution over an example's evidence, and over having none, for the selector to learn. Evidence that was not
 * measured counts as useless if it lacks the answer, and is left out if it holds it.
 */
export function gainLesson({ question, answers, candidates }: Example, { gains }: Labels, mix = MIX): Lesson {
  const known = [...candidates, { evidence: [], input: NO_EVIDENCE }]
    .map(({ evidence, input }) => ({
      input,
      holds: holdsAnswer(input.text, answers),
      gain: gains[evidenceKey(evidence)]?.[Number(mix.plain)] ?? -Infinity,
    }))
    .filter(({ holds, gain }) => !holds || gain > -Infinity);
  const measured = softmax(known.map(({ gain }) => mix.sharpness * gain));
  const holding = softmax(known.map(({ holds }) => (holds ? 0 : -1e4)));
  const target = measured.map((share, i) => mix.gainShare * share + (1 - mix.gainShare) * at(holding, i));
  return { question, texts: known.map(({ input }) => input), target, group: GROUP };
}

/** The same from gains alone, as the paper has it and as its files give them. */
export function scoredLesson(question: string, scored: { input: SelectorInput; gain: number }[]): Lesson {
  const target = softmax(scored.map(({ gain }) => gain));
  return { question, texts: scored.map(({ input }) => input), target, group: GROUP };
}
