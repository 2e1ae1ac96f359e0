import { at } from "../core/lists.ts";
import { sum } from "../core/numbers.ts";
import { TERMS_VERSION, terms } from "../core/terms.ts";

const K1 = 1.2;
const B = 0.75;

/** One document's inverted index, in flat arrays that are stored and loaded as they are. */
export interface Postings {
  version: number;
  /** The terms in sorted order, joined. Term `t` lies between `termOffsets[t]` and `termOffsets[t + 1]`. */
  vocabulary: string;
  termOffsets: Uint32Array;
  /** Term `t` has the entries of `passages` and `counts` between `listOffsets[t]` and `listOffsets[t + 1]`. */
  listOffsets: Uint32Array;
  passages: Uint32Array;
  counts: Uint8Array;
  /** Terms in each passage, and in all. */
  lengths: Uint32Array;
  totalLength: number;
}

function offsets(sizes: number[]): Uint32Array {
  const result = new Uint32Array(sizes.length + 1);
  for (const [i, size] of sizes.entries()) result[i + 1] = result[i]! + size;
  return result;
}

export function buildPostings(texts: string[]): Postings {
  // A term's list alternates passage and count.
  const lists = new Map<string, number[]>();
  const lengths = Uint32Array.from(texts, (text, passage) => {
    const found = terms(text);
    for (const term of found) {
      const list = lists.get(term);
      if (!list) lists.set(term, [passage, 1]);
      else if (list[list.length - 2] === passage) list[list.length - 1]!++;
      else list.push(passage, 1);
    }
    return found.length;
  });
  const sorted = [...lists.keys()].sort();
  const listOffsets = offsets(sorted.map((term) => lists.get(term)!.length / 2));
  const passages = new Uint32Array(at(listOffsets, -1));
  const counts = new Uint8Array(passages.length);
  let entry = 0;
  for (const term of sorted) {
    const list = lists.get(term)!;
    for (let i = 0; i < list.length; i += 2, entry++) {
      passages[entry] = list[i]!;
      counts[entry] = Math.min(255, list[i + 1]!);
    }
  }
  const vocabulary = sorted.join("");
  const termOffsets = offsets(sorted.map((term) => term.length));
  return {
    version: TERMS_VERSION,
    vocabulary,
    termOffsets,
    listOffsets,
    passages,
    counts,
    lengths,
    totalLength: sum(lengths),
  };
}

/** The range of entries for a term. It is empty if the term is absent. */
function entries({ vocabulary, termOffsets, listOffsets }: Postings, term: string): [number, number] {
  for (let low = 0, high = termOffsets.length - 2; low <= high; ) {
    const middle = (low + high) >> 1;
    const found = vocabulary.slice(termOffsets[middle], termOffsets[middle + 1]);
    if (found === term) return [listOffsets[middle]!, listOffsets[middle + 1]!];
    if (found < term) low = middle + 1;
    else high = middle - 1;
  }
  return [0, 0];
}

function passageCount(all: Postings[]): number {
  return sum(all.map(({ lengths }) => lengths.length));
}

/** BM25's inverse document frequency, over every document's passages. */
export function rarity(all: Postings[], term: string): number {
  const holding = sum(all.map((postings) => entries(postings, term)).map(([start, end]) => end - start));
  return Math.log(1 + (passageCount(all) - holding + 0.5) / (holding + 0.5));
}

/** The BM25 score of every passage, document after document. A repeated term counts each time. */
export function keywordScores(all: Postings[], query: string[]): Float32Array {
  const scores = new Float32Array(passageCount(all));
  const meanLength = sum(all.map(({ totalLength }) => totalLength)) / scores.length;
  for (const term of query) {
    const weight = rarity(all, term) * (K1 + 1);
    let base = 0;
    for (const postings of all) {
      const { passages, counts, lengths } = postings;
      const [start, end] = entries(postings, term);
      for (let entry = start; entry < end; entry++) {
        const passage = passages[entry]!;
        const count = counts[entry]!;
        scores[base + passage]! += (weight * count) / (count + K1 * (1 - B + (B * lengths[passage]!) / meanLength));
      }
      base += lengths.length;
    }
  }
  return scores;
}
