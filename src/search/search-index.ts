import { otherCodes } from "../core/codes.ts";
import { type Hit, type Passage, titled } from "../core/documents.ts";
import { terms } from "../core/terms.ts";
import type { Bm25 } from "./keywords.ts";
import { scanVectors, type VectorBatch } from "./vectors.ts";

/** One document, as a search sees it. */
export interface Segment {
  /** In passages. */
  size: number;
  /** Vectors for the passages from the first on. Fewer than all while embedding is under way. */
  vectors: VectorBatch[];
  passage(index: number): Passage;
  passageId(index: number): string;
}

/** The share of a fused score that comes from keywords. */
const KEYWORD_SHARE = 0.5;

function largest(scores: Float32Array): number {
  let top = 1e-6;
  for (let i = 0; i < scores.length; i++) if (scores[i]! > top) top = scores[i]!;
  return top;
}

/** Mixes similarity into the keyword scores, each as a share of its best. Without a vector (NaN), keywords stand alone. */
function fuse(scores: Float32Array, similarities: Float32Array): void {
  const [topKeywords, topSimilarity] = [largest(scores), largest(similarities)];
  for (let i = 0; i < scores.length; i++) {
    const share = scores[i]! / topKeywords;
    const similarity = similarities[i]! / topSimilarity;
    scores[i] = Number.isNaN(similarity) ? share : KEYWORD_SHARE * share + (1 - KEYWORD_SHARE) * similarity;
  }
}

type Admits = (segment: Segment, index: number) => boolean;

/** BM25 and an exact vector scan over some segments. Of equal scores, the earlier segment's comes first. */
export class SearchIndex {
  private readonly segments: Segment[];
  private readonly keywords: Bm25;
  private readonly only: Set<string> | undefined;

  /** `keywords` is over the same segments. With `only`, a search ranks exactly the passages with those ids. */
  constructor(segments: Segment[], keywords: Bm25, only?: Set<string>) {
    this.segments = segments;
    this.keywords = keywords;
    this.only = only;
  }

  rarity(term: string): number {
    return this.keywords.rarity(term);
  }

  /**
   * The best passages for a query or its terms, and for its vector if there is one. Those that match in no way are left
   * out, and so are those about another code than the query's, which the models would take for a close match.
   */
  search(query: string | string[], top: number, vector?: Float32Array): Hit[] {
    const scores = this.keywords.scores(Array.isArray(query) ? query : terms(query));
    if (vector) {
      const similarities = new Float32Array(scores.length);
      scanVectors(this.segments, vector, similarities);
      fuse(scores, similarities);
    }
    const { only } = this;
    if (only) return this.best(scores, top, (segment, index) => only.has(segment.passageId(index)));
    const isOther = otherCodes(Array.isArray(query) ? "" : query);
    // Reading a passage costs more than scoring it, so the search is widened only when too many are left out.
    for (let wanted = top; ; wanted *= 8) {
      const hits = this.best(scores, wanted);
      const kept = hits.filter(({ passage }) => !isOther(titled(passage)));
      if (kept.length >= top || hits.length < wanted) return kept.slice(0, top);
    }
  }

  private best(scores: Float32Array, top: number, admits?: Admits): Hit[] {
    let found: { segment: Segment; index: number; score: number }[] = [];
    let floor = admits ? -Infinity : 0;
    let place = 0;
    const trim = () => found.sort((a, b) => b.score - a.score).slice(0, top);
    for (const segment of this.segments) {
      for (let index = 0, { size } = segment; index < size; index++) {
        const score = scores[place++]!;
        if (score > floor && (!admits || admits(segment, index)) && found.push({ segment, index, score }) === 2 * top) {
          found = trim();
          floor = found[top - 1]!.score;
        }
      }
    }
    return trim().map(({ segment, index, score }) => ({ passage: segment.passage(index), score }));
  }
}
