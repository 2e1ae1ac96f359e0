import { type Evidence, type Hit, type Passage, titled } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import type { Selector, SelectorInput } from "../core/models.ts";
import { type Proposal, proposeEvidence } from "../gain/candidates.ts";
import { Coverage, type Keywords } from "../gain/coverage.ts";
import { homeAdvantage, selectorInput } from "../gain/features.ts";
import type { Memo } from "./memo.ts";

export interface Candidate extends Proposal {
  input: SelectorInput;
  /** Predicted by the selector. Only differences within one question carry meaning. */
  gain: number;
}

export interface Scorer {
  selector: Selector;
  memo: Memo;
  question: string;
}

/** The documents behind some evidence. The model's memory has none. */
export function documentsOf(evidence: Pick<Evidence[number], "passage">[]): string[] {
  return evidence.map(({ passage }) => passage.document).filter(Boolean);
}

/** The passages with the cross-encoder's scores, best first. */
export async function scoreRelevance({ selector, memo, question }: Scorer, passages: Passage[]): Promise<Hit[]> {
  const items = passages.map((passage) => ({ content: titled(passage), documents: documentsOf([{ passage }]) }));
  const scores = await memo.values(["relevance", selector.fingerprints.relevance, question], items, (missing) =>
    selector.relevance(
      question,
      missing.map(({ content }) => content),
    ),
  );
  return ranked(
    passages.map((passage, i) => ({ passage, score: at(scores, i) })),
    ({ score }) => score,
  );
}

/** Evidence proposed from the relevant passages, and the relevance of any further passages that it reaches. */
export async function gatherEvidence(scorer: Scorer, keywords: Keywords, relevant: Hit[], given?: Proposal[]) {
  const coverage = new Coverage(scorer.question, keywords);
  const proposals =
    given ??
    proposeEvidence(
      coverage,
      relevant.map(({ passage }) => passage),
    );
  const unscored = new Set(proposals.flatMap(({ evidence }) => evidence.map(({ passage }) => passage)));
  for (const { passage } of relevant) unscored.delete(passage);
  const reached = await scoreRelevance(scorer, [...unscored]);
  const relevance = new Map([...relevant, ...reached].map(({ passage, score }) => [passage, score]));
  const describe = (proposal: Proposal) =>
    selectorInput(coverage, proposal, (passage) => relevance.get(passage)!, relevant[0]?.score ?? 0);
  return { reached, proposals: proposals.map((proposal) => ({ ...proposal, input: describe(proposal) })) };
}

/** The proposals with their predicted gains, best first. */
export async function scoreGain(
  { selector, memo, question }: Scorer,
  proposals: Omit<Candidate, "gain">[],
): Promise<Candidate[]> {
  const items = proposals.map(({ input, evidence }) => ({ content: input, documents: documentsOf(evidence) }));
  const gains = await memo.values(["predicted", selector.fingerprints.gain, question], items, (missing) =>
    selector.gain(
      question,
      missing.map(({ content }) => content),
    ),
  );
  return ranked(
    proposals.map((proposal, i) => ({ ...proposal, gain: at(gains, i) + homeAdvantage(proposal) })),
    ({ gain }) => gain,
  );
}
