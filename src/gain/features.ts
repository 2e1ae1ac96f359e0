import { evidenceText, excerptText, type Passage } from "../core/documents.ts";
import { at } from "../core/lists.ts";
import type { SelectorInput } from "../core/models.ts";
import { terms } from "../core/terms.ts";
import type { Proposal } from "./candidates.ts";
import { type Coverage, shareIn } from "./coverage.ts";

/** Relevance logits span about -11 to 11. Dividing by this brings them near the other features. */
const RELEVANCE_SCALE = 5;

/** What the selector is told about evidence besides its words. A trained selector depends on this order. */
export function selectorInput(
  coverage: Coverage,
  { kind, evidence, aboutness = 0 }: Proposal,
  relevance: (passage: Passage) => number,
  topRelevance: number,
): SelectorInput {
  const text = evidenceText(evidence);
  const [opening, closing] = [at(evidence, 0), at(evidence, -1)];
  const [first, last] = [coverage.parse(opening.passage), coverage.parse(closing.passage)];
  const behind = (passage: Passage) => Math.min(0, relevance(passage) - topRelevance) / RELEVANCE_SCALE;
  const closingTerms = new Set(terms(excerptText(closing)));
  const bridge = Number(kind === "bridge");
  const features = [
    behind(opening.passage),
    coverage.of(new Set(terms(text))),
    bridge * behind(closing.passage),
    Number(behind(opening.passage) === 0),
    bridge,
    Number(kind === "pair"),
    Number(kind === "passage"),
    aboutness,
    coverage.of(closingTerms, last.subject),
    coverage.of(first.terms),
    coverage.of(last.terms, first.terms),
    bridge * coverage.of(new Set(terms(excerptText(opening))), first.subject),
    shareIn(first.subject, coverage.asked),
    bridge * shareIn(last.subject, coverage.asked),
    Number(closing.start === 0),
    Math.log(text.length / 200),
  ];
  return { text, features };
}

/** A guess that needs no training: evidence from a relevant passage that covers much of the question. */
export function plausibility({ features }: SelectorInput): number {
  return at(features, 0) + 2 * at(features, 1);
}

/**
 * Added to the selector's score. It learned mostly from questions that need two passages, so by itself it strays too
 * readily from the most relevant one. The two weights were chosen on train questions that it did not learn from.
 */
export function homeAdvantage({ kind, input }: Proposal & { input: SelectorInput }): number {
  return at(input.features, 0) + (kind === "passage" ? 0.5 : 0);
}
