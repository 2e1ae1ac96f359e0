import { openAsBlob } from "node:fs";
import { join } from "node:path";
import { SMALL_GENERATOR } from "../../src/models/catalogue.ts";
import { open } from "../../src/node/open.ts";
import { halfOf } from "../judging/data.ts";
import { readSet, WORK } from "../sets.ts";

export const SETS = ["clapnq", "asqa"];
export const FOLDER = join(WORK, "alignment");
export const GENERATOR = process.env.GENERATOR ?? SMALL_GENERATOR.id;
export const THREADS = Number(process.env.THREADS ?? 1);

/** Both corpora as one collection. */
export async function openBoth(data: string, collection: string) {
  const engine = await open({ store: FOLDER, collection, generator: GENERATOR, threads: THREADS });
  for (const set of engine.list().length ? [] : SETS)
    await engine.add([{ name: `${set}.jsonl`, content: await openAsBlob(join(data, set, "corpus.jsonl")) }]);
  await engine.embed();
  return engine;
}

/** One half of both sets' answerable questions. */
export async function questionsOf(data: string, half: "fit" | "report") {
  const sets = SETS.map(async (set) => (await readSet(data, set, "dev")).map((row) => ({ ...row, set })));
  return (await Promise.all(sets)).flat().filter((row) => row.answers.length && halfOf(row) === half);
}

/** What one condition wrote for a question. */
export interface Written {
  set: string;
  question: string;
  answers: string[];
  evidence: string;
  draft: string;
  answer: string;
}
