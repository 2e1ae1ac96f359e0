import { otherCodes } from "../core/codes.ts";
import { type Hit, type Passage, titled } from "../core/documents.ts";
import { terms } from "../core/terms.ts";
import { keywordScores, type Postings, rarity } from "./keywords.ts";
import { scanVectors, type VectorBatch } from "./vectors.ts";

/** One document's part of the index. Adding or removing a document touches no other. */
export interface Segment {
  passages: Passage[];
  postings: Postings;
  /** Vectors for the passages from the first on. Fewer than all while embedding is under way. */
  vectors: VectorBatch[];
}

/** The share of a fused score that comes from keywords. */
const KEYWORD_SHARE = 0.5;

function largest(scores: Float32Array): number {
  let top = 1e-6;
  for (let i = 0; i < scores.length; i++) if (scores[i]! > top) top = scores[i]!;
  return top;
}

/** Mixes two scores, each as a share of its best. A passage without a vector (NaN) stands on its keywords alone. */
function fuse(keywords: Float32Array, similarities: Float32Array): Float32Array {
  const [topKeywords, topSimilarity] = [largest(keywords), largest(similarities)];
  return keywords.map((score, i) => {
    const share = score / topKeywords;
    const similarity = similarities[i]! / topSimilarity;
    return Number.isNaN(similarity) ? share : KEYWORD_SHARE * share + (1 - KEYWORD_SHARE) * similarity;
  });
}

/** BM25 and an exact vector scan over a collection's segments. */
export class SearchIndex {
  private readonly postings: Postings[];

  /** With `only`, a search ranks exactly the passages with those ids. */
  constructor(
    private readonly segments: Segment[],
    private readonly only?: Set<string>,
  ) {
    this.postings = segments.map(({ postings }) => postings);
  }

  rarity(term: string): number {
    return rarity(this.postings, term);
  }

  /**
   * The best passages for a query or its terms, and for its vector if there is one. Those that match in no way are left
   * out, and so are those about another code than the query's, which the models would take for a close match.
   */
  search(query: string | string[], top: number, vector?: Float32Array): Hit[] {
    const keywords = keywordScores(this.postings, Array.isArray(query) ? query : terms(query));
    const scores = vector ? fuse(keywords, this.similarities(vector, keywords.length)) : keywords;
    const isOther = otherCodes(Array.isArray(query) ? "" : query);
    return this.best(scores, top, (passage) => this.only?.has(passage.id) ?? !isOther(titled(passage)));
  }

  private similarities(vector: Float32Array, count: number): Float32Array {
    const scores = new Float32Array(count).fill(Number.NaN);
    let base = 0;
    for (const { passages, vectors } of this.segments) {
      let offset = base;
      for (const batch of vectors) {
        scanVectors(batch, vector, scores, offset);
        offset += batch.steps.length;
      }
      base += passages.length;
    }
    return scores;
  }

  private best(scores: Float32Array, top: number, admits: (passage: Passage) => boolean): Hit[] {
    let hits: Hit[] = [];
    let floor = this.only ? -Infinity : 0;
    let place = 0;
    const trim = () => hits.sort((a, b) => b.score - a.score).slice(0, top);
    for (const { passages } of this.segments) {
      for (const passage of passages) {
        const score = scores[place++]!;
        if (score > floor && admits(passage) && hits.push({ passage, score }) === 2 * top) {
          hits = trim();
          floor = hits[top - 1]!.score;
        }
      }
    }
    return trim();
  }
}
