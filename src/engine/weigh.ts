import { evidenceText, type Hit, type Passage, wholePassage } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import type { Adapter, SelectorInput } from "../core/models.ts";
import { type Proposal, proposeEvidence, wholeReading } from "../gain/candidates.ts";
import { findComparison } from "../gain/comparison.ts";
import type { Coverage } from "../gain/coverage.ts";
import { gainInput, NO_EVIDENCE } from "../gain/features.ts";
import { findLinks } from "../gain/hop.ts";
import { proposeReadings, readingInput } from "../gain/readings.ts";
import { findSpots } from "../gain/spots.ts";
import type { Scorer } from "./scorer.ts";
import type { Ranking } from "./selection.ts";

export interface Candidate extends Proposal {
  input: SelectorInput;
  /** Predicted by the selector, counted from having no evidence. */
  gain: number;
}

export type Unscored = Omit<Candidate, "gain">;

/** What the locator will read, and the relevance of the passages that only the second hop found. */
export async function gatherReadings(scorer: Scorer, coverage: Coverage, relevant: Hit[], memory?: Passage) {
  const passages = relevant.map(({ passage }) => passage);
  const readings = [
    ...proposeReadings(coverage, passages, findLinks(coverage, passages)),
    ...proposeReadings(coverage, memory ? [memory] : [], []),
  ];
  const unscored = new Set(readings.map(({ passage }) => passage).filter((passage) => !passages.includes(passage)));
  const reached = await scorer.rerank([...unscored]);
  const relevance = new Map([...relevant, ...reached].map(({ passage, score }) => [passage, score]));
  const trailing = (passage: Passage) => (relevant[0]?.score ?? 0) - relevance.get(passage)!;
  return {
    reached,
    readings: readings.map((reading) => ({ ...reading, input: readingInput(coverage, reading, trailing) })),
  };
}

/** Finds where the answer may stand, and cuts evidence around those places. Given `memory`, that alone is proposed. */
export async function gatherEvidence(
  scorer: Scorer,
  locator: Adapter,
  coverage: Coverage,
  relevant: Hit[],
  memory?: Passage,
): Promise<Pick<Ranking, "reached" | "guesses" | "spots" | "read"> & { proposals: Unscored[] }> {
  const { reached, readings } = await gatherReadings(scorer, coverage, relevant, memory);
  const found = await scorer.locate(locator, readings);
  const spots = findSpots(scorer.question, readings, found);
  const comparison = findComparison(
    coverage,
    relevant.map(({ passage }) => passage),
  );
  const { guesses, proposals } = proposeEvidence(coverage, spots, comparison);
  const offered = memory
    ? [
        wholeReading(
          [wholePassage(memory)],
          spots.find(({ place }) => place.passage === memory),
        ),
      ]
    : proposals;
  const describe = (proposal: Proposal) => ({ ...proposal, input: gainInput(scorer.question, proposal, guesses) });
  return {
    reached,
    guesses,
    read: ranked(readings.keys(), (i) => at(found, i).score).map((i) => at(readings, i).evidence),
    spots: spots.map(({ reading, ...spot }) => spot),
    proposals: offered.map(describe),
  };
}

/** Whole passages, as the paper's selector sees them: by their words alone. */
export function wholePassages(passages: Passage[]): Unscored[] {
  return passages.map((passage) => {
    const evidence = [wholePassage(passage)];
    return { ...wholeReading(evidence), input: { text: evidenceText(evidence), features: [0] } };
  });
}

/** The proposals with their predicted gains, best first. Without an adapter, relevance stands in for gain. */
export async function weigh(scorer: Scorer, adapter: Adapter | undefined, proposals: Unscored[]): Promise<Candidate[]> {
  const features = NO_EVIDENCE.features.slice(0, proposals[0]?.input.features.length);
  const all = [...proposals, { evidence: [], input: { ...NO_EVIDENCE, features } }];
  const scores = adapter
    ? await scorer.gain(adapter, all)
    : await scorer.relevance(all.map(({ evidence, input }) => ({ evidence, input: input.text })));
  return ranked(
    proposals.map((proposal, i) => ({ ...proposal, gain: at(scores, i) - at(scores, -1) })),
    ({ gain }) => gain,
  );
}
