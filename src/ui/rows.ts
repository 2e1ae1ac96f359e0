import { type Hit, inDocument, type Passage, passageKey, type Span, wholePassage } from "../core/documents.ts";
import { at, distinct } from "../core/lists.ts";
import type { Ranking } from "../engine/selection.ts";
import type { Candidate } from "../engine/weigh.ts";

/** A passage on screen, with whatever scores it has so far. Ranks count from 1. */
export interface Row {
  key: string;
  passage: Passage;
  relevance?: number;
  /** Absent for a passage that only the second hop found. */
  relevanceRank?: number;
  /** The best evidence that ends in this passage. */
  candidate?: Candidate;
  gainRank?: number;
}

/** How many hits are shown before gains are known. */
const SHOWN = 8;

/** The rows in order of relevance, from the latest stage that has finished. */
export function toRows(ranking: Ranking | undefined, keywordHits: Hit[] = []): Row[] {
  const row = (passage: Passage) => ({ key: passageKey(passage), passage });
  if (!ranking?.relevant.length)
    return (ranking?.retrieved ?? keywordHits).slice(0, SHOWN).map(({ passage }) => row(passage));
  const scored: Row[] = [
    ...ranking.relevant.map(({ passage, score }, i) => ({ ...row(passage), relevance: score, relevanceRank: i + 1 })),
    ...ranking.reached.map(({ passage, score }) => ({ ...row(passage), relevance: score })),
  ];
  if (!ranking.candidates.length) return scored.slice(0, SHOWN);
  const endsIn = ({ evidence }: Candidate) => passageKey(at(evidence, -1).passage);
  const best = distinct(ranking.candidates, endsIn);
  return scored.flatMap((known) => {
    const place = best.findIndex((candidate) => endsIn(candidate) === known.key);
    return place < 0 ? [] : [{ ...known, candidate: best[place], gainRank: place + 1 }];
  });
}

export function inGainOrder(rows: Row[]): Row[] {
  return rows.toSorted((a, b) => (a.gainRank ?? 0) - (b.gainRank ?? 0));
}

/** What a row highlights in its document: the sentences that gain took from it, or else the whole passage. */
export function spansOf({ key, passage, candidate }: Row, side: "gain" | "relevance"): Span[] {
  const taken = side === "gain" ? candidate?.context.filter((excerpt) => passageKey(excerpt.passage) === key) : [];
  return (taken?.length ? taken : [wholePassage(passage)]).map(inDocument);
}
