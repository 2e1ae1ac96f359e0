import { openAsBlob } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseKnownQuestions } from "../src/evaluate/questions.ts";
import { type OpenOptions, open } from "../src/node/open.ts";

/** Indexes, checkpoints and browser profiles that benchmarks keep between runs. */
export const WORK = ".cache";

/** The end of a set's name that asks for its corpus with each title blanked and run into the text. */
const UNTITLED = "-untitled";

export function dataFolder(argument: string | undefined): string {
  if (!argument) throw new Error("Give the folder that holds the question sets.");
  return argument;
}

export async function readSet(data: string, set: string, split: "train" | "dev") {
  const path = join(data, set.replace(UNTITLED, ""), `${split}.jsonl`);
  return parseKnownQuestions(path, await readFile(path));
}

async function corpusOf(data: string, set: string): Promise<Blob> {
  const corpus = await openAsBlob(join(data, set.replace(UNTITLED, ""), "corpus.jsonl"));
  if (!set.endsWith(UNTITLED)) return corpus;
  const rows = (await corpus.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return new Blob(rows.map(({ _id, title, text }) => `${JSON.stringify({ _id, text: `${title}. ${text}` })}\n`));
}

/** An engine over a set's whole corpus, and the questions of one split. WebQuestions has no corpus, and gets NQ's. */
export async function openSet(data: string, set: string, split: "train" | "dev", options: OpenOptions = {}) {
  const corpus = set === "webquestions" ? "nq" : set;
  const collection = [corpus, options.languages].filter(Boolean).join("-");
  const engine = await open({ store: join(WORK, "stores"), collection, ...options });
  if (!engine.list().length) await engine.add([{ name: "corpus.jsonl", content: await corpusOf(data, corpus) }]);
  await engine.embed();
  return { engine, rows: await readSet(data, set, split) };
}
