/**
 * Rebuilds the shipped gain selector: `npm run selector -- DATA`, where DATA holds a folder for each set below.
 * Committed labels are reused. With `--label`, questions that have none are measured first. Every stage resumes.
 */
import { appendFile, readFile, rm, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { mean } from "../../src/core/numbers.ts";
import { gatherEvidence } from "../../src/engine/rank.ts";
import { ALPHA } from "../../src/gain/signal.ts";
import { writeSafetensors } from "../../src/graphs/safetensors.ts";
import { HUB } from "../../src/models/catalogue.ts";
import { nodeSessions } from "../../src/models/ort-node.ts";
import { nodeModels } from "../../src/node/models.ts";
import { GAIN_ADAPTER, MODEL_CACHE } from "../../src/node/paths.ts";
import { diskFiles } from "../../src/storage/disk-files.ts";
import { openFolderStore } from "../../src/storage/folder-store.ts";
import { type Checkpoint, distil, type Lesson } from "../../src/train/distil.ts";
import { toExample } from "../../src/train/examples.ts";
import { isTeachable, type Labels, labelExample, targetFor } from "../../src/train/label.ts";
import { openTrainer } from "../../src/train/trainer.ts";
import { dataFolder, openSet, WORK } from "../sets.ts";

/** The train questions of each set that are learned from, and how often. Later rows are held out. */
const SETS = {
  hotpotqa: { questions: 500, repeats: 2 },
  "2wikimultihopqa": { questions: 350, repeats: 2 },
  nq: { questions: 500, repeats: 1 },
  squad: { questions: 300, repeats: 1 },
};

const { values, positionals } = parseArgs({ options: { label: { type: "boolean" } }, allowPositionals: true });
const data = dataFolder(positionals[0]);
const models = nodeModels({ threads: 1 });

async function lessonsFrom(folder: string, set: string, questions: number): Promise<Lesson[]> {
  const { engine, rows } = await openSet(folder, set, "train", { threads: 1 });
  const file = new URL(`labels/${set}.jsonl`, import.meta.url);
  const lines = (await readFile(file, "utf8").catch(() => "")).split("\n").filter(Boolean);
  const labelled = new Map(lines.map((line): Labels => JSON.parse(line)).map((labels) => [labels.id, labels]));
  const lessons: Lesson[] = [];
  for (const { _id: id, question: asked, answers } of rows.slice(0, questions)) {
    const { question, relevant } = await engine.rank(asked, { select: "relevance" });
    const scorer = { selector: await models.selector(), memo: engine.collection.memo, question };
    const { proposals } = await gatherEvidence(scorer, engine.collection.index(), relevant);
    const example = toExample({ id, question, answers }, proposals);
    if (!isTeachable(example)) continue;
    if (values.label && !labelled.has(id)) {
      labelled.set(id, await labelExample(await models.generator(), example, ALPHA));
      await appendFile(file, `${JSON.stringify(labelled.get(id))}\n`);
    }
    lessons.push({ example, target: targetFor(example, labelled.get(id)) });
  }
  const measured = lessons.flatMap(({ example }) => labelled.get(example.id) ?? []);
  const kept = measured.filter(({ answered }) => answered).length;
  console.log(`${set}: ${lessons.length} questions, ${measured.length} measured, ${kept} pass the filter`);
  return lessons;
}

const lessons: Lesson[] = [];
for (const [set, { questions, repeats }] of Object.entries(SETS)) {
  const found = await lessonsFrom(data, set, questions);
  for (let i = 0; i < repeats; i++) lessons.push(...found);
}

const { student, trunk } = await openTrainer(diskFiles(MODEL_CACHE), HUB, nodeSessions(MODEL_CACHE, 1));
const checkpoints = await openFolderStore(`${WORK}/checkpoints`);
const resume = await checkpoints.get<Checkpoint>("cache", "selector");
const losses: number[] = [];
const weights = await distil(
  student,
  trunk,
  lessons,
  { epochs: 1, resume },
  {
    async report({ checkpoint, steps, loss }) {
      if (losses.push(loss) < 20) return;
      await checkpoints.put("cache", "selector", checkpoint);
      console.log(`step ${checkpoint.step} of ${steps}: loss ${mean(losses.splice(0)).toFixed(3)}`);
    },
  },
);
await writeFile(GAIN_ADAPTER, new Uint8Array(await writeSafetensors(weights).arrayBuffer()));
await rm(`${WORK}/checkpoints`, { recursive: true, force: true });
