import { join } from "node:path";
import { create, insertMultiple, search } from "@orama/orama";
import { stemmer } from "@orama/stemmers/english";
import { titled } from "../../src/core/documents.ts";
import { at } from "../../src/core/lists.ts";
import { median } from "../../src/core/numbers.ts";
import { STOP_WORDS } from "../../src/core/terms.ts";
import type { Corpus } from "../scale/corpus.ts";
import { filled } from "../scale/fixture.ts";
import { timedEach } from "../scale/timing.ts";
import { WORK } from "../sets.ts";

export const PASSAGES = 20_000;
const [PASSAGES_A_FILE, QUESTIONS, TOP, ROUNDS] = [20, 50, 10, 3];

/**
 * Median milliseconds for a hybrid query over the same passages and vectors, in Node, with the question already
 * embedded. Orama gets our stemmer and stop words, without which it is slower.
 */
export async function raceSearch(corpus: Corpus) {
  const [passages, questions] = [corpus.passages.slice(0, PASSAGES), corpus.questions.slice(0, QUESTIONS)];
  const vectors = await corpus.embedder.embed(questions);
  const queries = questions.map((term, i) => ({ term, value: at(vectors, i) }));
  const { engine } = await filled(corpus, join(WORK, "scale", "race"), passages.length, PASSAGES_A_FILE);

  const orama = create({
    schema: { text: "string", vector: "vector[384]" },
    sort: { enabled: false },
    components: { tokenizer: { stemming: true, stemmer, stopWords: [...STOP_WORDS] } },
  } as const);
  const rows = passages.map((one) => ({ text: titled(one), vector: [...one.vector] }));
  await insertMultiple(orama, rows);

  // Orama's default cut-off, 0.8, lets almost no vector take part. It is raced at that too, and keeps the better time.
  const peerAt =
    (similarity: number) =>
    async ({ term, value }: (typeof queries)[number]) =>
      (await search(orama, { mode: "hybrid", term, vector: { value, property: "vector" }, similarity, limit: TOP }))
        .hits;
  const runners = [
    async ({ term, value }: (typeof queries)[number]) => engine.collection.index().search(term, TOP, value),
    peerAt(0.3),
    peerAt(0.8),
  ];
  const best = runners.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, run] of runners.entries()) {
      if ((await run(at(queries, 0))).length !== TOP) throw new Error("A search found too few passages");
      best[i] = Math.min(at(best, i), median(await timedEach(queries, run)));
    }
  }
  const [ours, peer] = [at(best, 0), Math.min(...best.slice(1))];
  return { name: "search", ours, peer, ratio: peer / ours, unit: "ms", of: passages.length };
}
