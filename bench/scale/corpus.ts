import { BATCH_PASSAGES, type VectorRecord, vectorKey } from "../../src/collection/records.ts";
import { type Passage, titled } from "../../src/core/documents.ts";
import { at, chunks } from "../../src/core/lists.ts";
import type { Embedder } from "../../src/core/models.ts";
import { seeded, shuffled } from "../../src/core/random.ts";
import { openSet } from "../sets.ts";

const SETS = ["hotpotqa", "2wikimultihopqa", "triviaqa", "nq", "squad"];
const QUESTIONS_A_SET = 40;

export interface Embedded extends Pick<Passage, "title" | "text"> {
  vector: Float32Array;
}

export type Corpus = Awaited<ReturnType<typeof realCorpus>>;

/** Five sets' passages with their stored vectors, shuffled, and dev questions about them. The first run embeds them. */
export async function realCorpus(data: string) {
  const [passages, questions]: [Embedded[], string[]] = [[], []];
  let embedder!: Embedder;
  for (const set of SETS) {
    const { engine, rows } = await openSet(data, set, "dev");
    const { id } = engine.collection.details("corpus.jsonl");
    for (const [batch, some] of chunks(engine.collection.passages(), BATCH_PASSAGES).entries()) {
      const { codes, steps } = (await engine.collection.store.get<VectorRecord>("vectors", vectorKey(id, batch)))!;
      const width = codes.length / steps.length;
      for (const [row, { title, text }] of some.entries()) {
        const vector = new Float32Array(codes.subarray(row * width, (row + 1) * width));
        passages.push({ title, text, vector: vector.map((code) => code * steps[row]!) });
      }
    }
    questions.push(...rows.slice(0, QUESTIONS_A_SET).map(({ question }) => question));
    embedder ??= await engine.models.embedder();
  }
  return { passages: shuffled(passages, seeded(1)), questions: shuffled(questions, seeded(1)), embedder };
}

/** BEIR files that hold `count` passages between them. Past the corpus's end, its passages come round again. */
export function filesOf(passages: Embedded[], count: number, passagesAFile: number) {
  const lines = Array.from({ length: count }, (_, i) => {
    const { title, text } = at(passages, i % passages.length);
    return `${JSON.stringify({ _id: `p${i}`, title, text })}\n`;
  });
  return chunks(lines, passagesAFile).map((some, i) => ({ name: `part-${i + 1}.jsonl`, content: new Blob(some) }));
}

/** Stands in for an embedder by looking up what it gave for these passages before. */
export function replaying({ fingerprint }: Embedder, passages: Embedded[]): Embedder {
  const vectors = new Map(passages.map((passage) => [titled(passage), passage.vector]));
  return { fingerprint, embed: async (texts) => texts.map((text) => vectors.get(text)!) };
}
