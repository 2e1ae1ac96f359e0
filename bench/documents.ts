/** Reading and retrieval on a folder of documents with an `expected.jsonl`: `node bench/documents.ts FOLDER [--answers]`. */
import { openAsBlob } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { titled } from "../src/core/documents.ts";
import { mean } from "../src/core/numbers.ts";
import { evaluate, open } from "../src/index.ts";
import { check, type Expected, holdsInOrder, squeezed } from "./reading-checks.ts";
import { dataFolder, WORK } from "./sets.ts";

const { values, positionals } = parseArgs({ options: { answers: { type: "boolean" } }, allowPositionals: true });
const folder = dataFolder(positionals[0]);
const lines = (await readFile(join(folder, "expected.jsonl"), "utf8")).trim().split("\n");
const files: Expected[] = lines.map((line) => JSON.parse(line));
const engine = await open({ store: join(WORK, "stores"), collection: "documents", threads: 1 });

function tally(name: string, results: [string, boolean][]): void {
  const missed = results.filter(([, passed]) => !passed);
  for (const [what] of missed) console.log(`  missed: ${what}`);
  const share = 100 * mean(results.map(([, passed]) => Number(passed)));
  console.log(`${name}: ${results.length - missed.length} of ${results.length} (${share.toFixed(1)}%)`);
}

const checks: [string, boolean][] = [];
for (const expected of files) {
  const { file: name, password } = expected;
  const [added] = await engine.add([{ name, origin: name, password, content: await openAsBlob(join(folder, name)) }]);
  if (added?.error) throw new Error(`${name}: ${added.error}`);
  checks.push(...check(engine.collection.record(name), expected));
}
tally("Checks", checks);
await engine.embed();

const questions = files.flatMap(({ file, questions }) => questions.map((question) => ({ file, ...question })));
const found: [string, boolean][] = [];
for (const { file, q, evidence } of questions) {
  const top = (await engine.search(q, { top: 5 })).filter(({ passage }) => passage.document === file);
  // A table's cells are given without the columns' names between them, so words are matched in order within a line.
  const holds = (text: string) =>
    squeezed(text).includes(squeezed(evidence)) ||
    text.split("\n").some((line) => holdsInOrder(squeezed(line), evidence.split(" ")));
  found.push([`${file}: ${q} (${evidence})`, top.some(({ passage }) => holds(titled(passage)))]);
}
tally(`Evidence in the top 5 of ${engine.collection.passages().length} passages`, found);

if (values.answers) {
  const known = questions.map(({ q, answer }, i) => ({ _id: String(i), question: q, answers: [answer] }));
  for (const row of await evaluate(engine, known, ["relevance", "gain", "relevance-plus"], { decline: false })) {
    console.log(JSON.stringify(row));
  }
}
