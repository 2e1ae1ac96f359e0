import { withoutRepeats } from "../answer/context.ts";
import type { AnswerLength } from "../answer/prompts.ts";
import { type Evidence, type Hit, wholePassage } from "../core/documents.ts";
import type { Candidate } from "./rank.ts";

export const SELECTIONS = ["none", "retrieval", "relevance", "gain"] as const;
export type Selection = (typeof SELECTIONS)[number];

/** A question's candidates, best first, as far as its selection needed them to be scored. */
export interface Ranking {
  question: string;
  /** By hybrid retrieval. */
  retrieved: Hit[];
  /** The same passages by the relevance cross-encoder. */
  relevant: Hit[];
  /** Passages that only the second hop found, with their relevance. */
  reached: Hit[];
  /** By predicted gain. */
  candidates: Candidate[];
}

/** Below this relevance logit, the best passage is taken to be about something else. */
const LEAST_RELEVANCE = -3;
const PASSAGES = { short: 1, long: 3 };
const LONG_EXCERPTS = 5;

export function documentsAreSilent({ relevant }: Ranking): boolean {
  return (relevant[0]?.score ?? -Infinity) < LEAST_RELEVANCE;
}

/** What a selection hands to the generator. Of several passages the best goes last, nearest to the question. */
export function chooseEvidence(
  ranking: Ranking,
  select: Selection,
  length: AnswerLength,
  passages = PASSAGES[length],
): Evidence {
  if (select === "none") return [];
  if (select === "gain") {
    const ordered = ranking.candidates.map(({ evidence }) => evidence);
    return length === "short" ? (ordered[0] ?? []) : withoutRepeats(ordered, LONG_EXCERPTS);
  }
  const hits = select === "retrieval" ? ranking.retrieved : ranking.relevant;
  return hits
    .slice(0, passages)
    .map(({ passage }) => wholePassage(passage))
    .reverse();
}
