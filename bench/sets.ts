import { openAsBlob } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseKnownQuestions } from "../src/evaluate/questions.ts";
import { type OpenOptions, open } from "../src/node/open.ts";

/** Indexes, checkpoints and browser profiles that benchmarks keep between runs. */
export const WORK = ".cache";

export function dataFolder(argument: string | undefined): string {
  if (!argument) throw new Error("Give the folder that holds the question sets.");
  return argument;
}

export async function readSet(data: string, set: string, split: "train" | "dev") {
  const path = join(data, set, `${split}.jsonl`);
  return parseKnownQuestions(path, await readFile(path));
}

/** An engine over a set's whole corpus, and the questions of one split. */
export async function openSet(data: string, set: string, split: "train" | "dev", options: OpenOptions = {}) {
  const engine = await open({ ...options, store: join(WORK, "stores"), collection: set });
  await engine.add([{ name: "corpus.jsonl", content: await openAsBlob(join(data, set, "corpus.jsonl")) }]);
  await engine.embed();
  return { engine, rows: await readSet(data, set, split) };
}
