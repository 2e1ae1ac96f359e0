/** The index's top 10 against a plain search in doubles: `node bench/scale/recall.ts DATA`. */
import { join } from "node:path";
import { titled } from "../../src/core/documents.ts";
import { at, ranked } from "../../src/core/lists.ts";
import { mean, sum } from "../../src/core/numbers.ts";
import { terms } from "../../src/core/terms.ts";
import { dataFolder, WORK } from "../sets.ts";
import { type Corpus, type Embedded, realCorpus } from "./corpus.ts";
import { filled } from "./fixture.ts";
import { show } from "./timing.ts";

const TOP = 10;
/** This many passages are embedded again, because a store keeps only rounded vectors. */
const UNROUNDED = 5000;

function plainBm25(passages: Embedded[]): (query: string[]) => number[] {
  const bags = passages.map((passage) => terms(titled(passage)));
  const meanLength = mean(bags.map(({ length }) => length));
  const counts = new Map<string, Map<number, number>>();
  for (const [i, bag] of bags.entries()) {
    for (const term of bag) {
      const holding = counts.get(term) ?? new Map();
      counts.set(term, holding.set(i, (holding.get(i) ?? 0) + 1));
    }
  }
  return (query) => {
    const scores = bags.map(() => 0);
    for (const holding of query.flatMap((term) => counts.get(term) ?? [])) {
      const rarity = Math.log(1 + (bags.length - holding.size + 0.5) / (holding.size + 0.5));
      for (const [i, count] of holding)
        scores[i]! += (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * at(bags, i).length) / meanLength));
    }
    return scores;
  };
}

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i]! * b[i]!;
  return total;
}

function shares(scores: number[]): number[] {
  const best = scores.reduce((top, score) => Math.max(top, score), 1e-6);
  return scores.map((score) => score / best);
}

/** A passage that ties with the tenth counts as one of the ten. */
async function recall(vectors: string, corpus: Corpus): Promise<void> {
  const { passages, questions, embedder } = corpus;
  const { engine } = await filled(corpus, join(WORK, "scale", "recall"), passages.length, 20);
  const bm25 = plainBm25(passages);
  const found = { hybrid: [] as number[], vectorsAlone: [] as number[] };
  for (const [q, vector] of (await embedder.embed(questions)).entries()) {
    const similarities = shares(passages.map((passage) => dot(passage.vector, vector)));
    for (const [kind, query] of [
      ["hybrid", terms(at(questions, q))] as const,
      ["vectorsAlone", [] as string[]] as const,
    ]) {
      const exact = shares(bm25(query)).map((share, i) => share + at(similarities, i));
      const tenth = at(ranked(exact, Number), TOP - 1);
      const hits = engine.collection.index().search(query, TOP, vector);
      found[kind].push(sum(hits.map(({ passage }) => Number(at(exact, Number(passage.id.slice(1))) >= tenth))) / TOP);
    }
  }
  const percent = (recalls: number[]) => `${(100 * mean(recalls)).toFixed(2)}%`;
  show({
    vectors,
    passages: `${passages.length}`,
    hybrid: percent(found.hybrid),
    vectorsAlone: percent(found.vectorsAlone),
  });
}

const corpus = await realCorpus(dataFolder(process.argv[2]));
await recall("stored", corpus);
const some = corpus.passages.slice(0, UNROUNDED);
const unrounded = await corpus.embedder.embed(some.map(titled));
await recall("unrounded", {
  ...corpus,
  passages: some.map((passage, i) => ({ ...passage, vector: at(unrounded, i) })),
});
