import type { AnswerLength } from "../answer/prompts.ts";
import type { Offer } from "../answer/reply.ts";
import { sharesCode } from "../core/codes.ts";
import { type Evidence, type Hit, titled, wholePassage } from "../core/documents.ts";
import type { Guess, Spot } from "../gain/spots.ts";
import type { Candidate } from "./weigh.ts";

export const SELECTIONS = ["none", "retrieval", "relevance", "gain", "paper"] as const;
/** Each leaves out or swaps one part of a selection, to show what that part is worth. */
export const ABLATIONS = ["pseudo", "paper-no-pseudo", "paper-undistilled", "relevance-plus", "gain-once"] as const;
export type Selection = (typeof SELECTIONS | typeof ABLATIONS)[number];

/** A question's candidates, best first, as far as its selection needed them to be scored. */
export interface Ranking {
  question: string;
  /** By hybrid retrieval. */
  retrieved: Hit[];
  /** The same passages by the relevance cross-encoder. */
  relevant: Hit[];
  /** Passages that only the second hop found, with their relevance. */
  reached: Hit[];
  /** What the selector takes the answer to be, from the passages alone. */
  guesses: Guess[];
  /** Where those guesses stand. */
  spots: Omit<Spot, "reading">[];
  /** The texts that the locator read, the likeliest to hold the answer first. */
  read?: Evidence[];
  /** By predicted gain. */
  candidates: Candidate[];
  /** Whether the best evidence is about the question's subject, and does not answer it. */
  nearMiss?: boolean;
  /** Whether more passages were searched, because the first did not answer. */
  widened?: boolean;
}

/** Below this relevance logit, the best passage is taken to be about something else. */
export const LEAST_RELEVANCE = -3;
const PASSAGES = { short: 1, long: 3 };
const MOST_TRIES = 4;

export function documentsAreSilent({ question, relevant: [best] }: Ranking): boolean {
  return !best || (best.score < LEAST_RELEVANCE && !sharesCode(question, titled(best.passage)));
}

export function lacksAnswer(ranking: Ranking, select: Selection): boolean {
  return documentsAreSilent(ranking) || (fallsBackOnMemory(select) && !!ranking.nearMiss);
}

export function followsPaper(select: Selection): boolean {
  return select.startsWith("paper");
}

export function needsPseudoPassage(select: Selection): boolean {
  return select === "pseudo" || (followsPaper(select) && select !== "paper-no-pseudo");
}

export function fallsBackOnMemory(select: Selection): boolean {
  return select === "gain" || select === "gain-once" || select === "relevance-plus";
}

export function offerOf(evidence: Evidence): Offer {
  return { evidence, context: evidence };
}

/** What a selection offers the generator, best first. It is given the later offers only if the first leaves doubt. */
export function chooseEvidence(
  ranking: Ranking,
  select: Selection,
  length: AnswerLength,
  passages = PASSAGES[length],
): Offer[] {
  if (select === "retrieval" || select === "relevance") {
    const hits = (select === "retrieval" ? ranking.retrieved : ranking.relevant).slice(0, passages);
    // The best goes last, nearest to the question.
    return [offerOf(hits.map(({ passage }) => wholePassage(passage)).reverse())];
  }
  const helpful = ranking.candidates.filter(({ gain }, i) => i === 0 || gain > 0);
  if (select === "none" || !helpful.length) return [offerOf([])];
  if (select === "pseudo" || followsPaper(select)) return helpful.slice(0, 1);
  return helpful.slice(0, select === "gain-once" ? 1 : MOST_TRIES);
}
