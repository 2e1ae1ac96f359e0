import { type Evidence, type Excerpt, evidenceText, type Passage, wholePassage } from "../core/documents.ts";
import { distinct, ranked } from "../core/lists.ts";
import { type Coverage, type Sentence, shareIn } from "./coverage.ts";
import { findLinks, type Link } from "./hop.ts";

/**
 * - `sentence`: one sentence, under its passage's title.
 * - `bridge`: a sentence that names something, then a sentence about it from another passage.
 * - `pair`: a sentence from each of the two most relevant passages, for comparisons.
 * - `passage`: a whole passage.
 */
export type EvidenceKind = "sentence" | "bridge" | "pair" | "passage";

export interface Proposal {
  kind: EvidenceKind;
  evidence: Evidence;
  /** For a bridge, how far its second passage is about the name. */
  aboutness?: number;
  /** A pair whose subjects the question does not both name. Its second half only distracts, so it is never offered. */
  stray?: boolean;
}

/** How many sentences are taken from each passage, in order of relevance, and from each link, in order of strength. */
const SENTENCES = [6, 4, 3, 2, 2, 1, 1, 1];
const BRIDGES = [4, 3, 2, 2];
/** In characters. A longer passage competes only by its sentences. */
const LONGEST_WHOLE = 1000;

function excerpt({ passage, start, end }: Sentence): Excerpt {
  return { passage, start, end };
}

/** Opening sentences say what a passage is about, so they get a head start over other matches. */
function promising(sentences: Sentence[], match: (sentence: Sentence) => number): Sentence[] {
  return ranked(sentences, (sentence) => match(sentence) + (sentence.start === 0 ? 0.15 : 0));
}

function bridges(coverage: Coverage, { from, name, to, aboutness }: Link, count: number): Proposal[] {
  const naming = (sentence: Sentence) => shareIn(name, sentence.terms);
  const usable = to.sentences.filter((sentence) => aboutness >= 0.5 || naming(sentence) > 0);
  const match = (sentence: Sentence) => coverage.of(sentence.terms, from.terms) + 0.05 * naming(sentence);
  return promising(usable, match)
    .slice(0, count)
    .map((sentence) => ({ kind: "bridge", evidence: [excerpt(from), excerpt(sentence)], aboutness }));
}

/** The evidence that the selector will choose among, from passages in order of relevance. */
export function proposeEvidence(coverage: Coverage, byRelevance: Passage[]): Proposal[] {
  const best = byRelevance.slice(0, SENTENCES.length).map((passage, rank) => {
    const { sentences, subject } = coverage.parse(passage);
    return promising(sentences, (sentence) => coverage.of(sentence.terms, subject)).slice(0, SENTENCES[rank]);
  });
  const leaders = best.slice(0, 2).flatMap((sentences) => sentences.slice(0, 1).map(excerpt));
  const isNamed = ({ passage }: Excerpt) => shareIn(coverage.parse(passage).subject, coverage.asked) > 0.5;
  const links = findLinks(coverage, byRelevance).slice(0, BRIDGES.length);
  const whole = byRelevance.slice(0, 1).filter(({ text }) => text.length <= LONGEST_WHOLE);
  const proposals: Proposal[] = [
    ...best.flat().map((sentence): Proposal => ({ kind: "sentence", evidence: [excerpt(sentence)] })),
    ...links.flatMap((link, rank) => bridges(coverage, link, BRIDGES[rank] ?? 0)),
    { kind: "pair", evidence: leaders, stray: !leaders.every(isNamed) },
    ...whole.map((passage): Proposal => ({ kind: "passage", evidence: [wholePassage(passage)] })),
  ];
  return distinct(
    proposals.filter(({ evidence }) => evidence.length > 0),
    ({ evidence }) => evidenceText(evidence),
  );
}
