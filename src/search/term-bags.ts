import { TERMS_VERSION, terms } from "../core/terms.ts";

/**
 * The distinct terms of each of a document's passages, in flat arrays that are stored and loaded as they are. A term is
 * known by 40 bits of hash, so among a million terms, one query term in a million is taken for another.
 */
export interface TermBags {
  version: number;
  /** An entry a term: the first 8 bits of its hash, the other 32, and how often the passage has it. */
  buckets: Uint8Array;
  hashes: Uint32Array;
  counts: Uint8Array;
  /** For each passage: where its entries end, and how many terms it has in all. */
  ends: Uint32Array;
  lengths: Uint32Array;
}

export const BUCKETS = 256;

function hashed(term: string, multiplier: number): number {
  let hash = multiplier;
  for (let i = 0; i < term.length; i++) {
    hash = Math.imul(hash ^ term.charCodeAt(i), multiplier);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, multiplier) >>> 0;
}

/** Both are part of the stored format. */
export const bucketOf = (term: string) => hashed(term, 0x85ebca6b) >>> 24;
export const hashOf = (term: string) => hashed(term, 0x5bd1e995);

export function termBags(texts: string[]): TermBags {
  const [buckets, hashes, counts]: [number[], number[], number[]] = [[], [], []];
  const [ends, lengths] = [new Uint32Array(texts.length), new Uint32Array(texts.length)];
  const latestEntry = new Map<string, number>();
  for (const [passage, text] of texts.entries()) {
    const [found, start] = [terms(text), counts.length];
    for (const term of found) {
      const entry = latestEntry.get(term) ?? -1;
      if (entry >= start) counts[entry] = Math.min(255, counts[entry]! + 1);
      else {
        latestEntry.set(term, counts.length);
        buckets.push(bucketOf(term));
        hashes.push(hashOf(term) | 0);
        counts.push(1);
      }
    }
    ends[passage] = counts.length;
    lengths[passage] = found.length;
  }
  return {
    version: TERMS_VERSION,
    buckets: new Uint8Array(buckets),
    hashes: new Uint32Array(hashes),
    counts: new Uint8Array(counts),
    ends,
    lengths,
  };
}
