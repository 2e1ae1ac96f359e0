/**
 * `node bench/alignment/run.ts DATA JOB`, where JOB is one of these. docs/alignment.md gives the whole sequence.
 *
 *   prepare               makes the collection `trained`, and `fit.jsonl` for `gainful align`
 *   watch                 beside that command, keeps its checkpoint from the end of the warm start
 *   train VARIANT STEPS   goes on from that checkpoint with one kind of rubric, and answers the `report` half
 *   answer NAME           answers it as `untrained`, `warm` or `trained`
 *
 * EVERY=3 answers one question in three.
 */

import { openAsBlob } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { align } from "../../src/align/align.ts";
import { importAdapter } from "../../src/align/exchange.ts";
import { attempt, pose } from "../../src/align/problems.ts";
import type { AlignProgress, AlignRun } from "../../src/align/run.ts";
import { evidenceText } from "../../src/core/documents.ts";
import { hasCode } from "../../src/core/errors.ts";
import type { Adapter } from "../../src/core/models.ts";
import { lazy } from "../../src/core/task.ts";
import { readAdapter, toAdapter } from "../../src/graphs/adapter.ts";
import { writeSafetensors } from "../../src/graphs/safetensors.ts";
import type { Variant } from "../../src/rubric/items.ts";
import { dataFolder } from "../sets.ts";
import { FOLDER, openBoth, questionsOf, type Written } from "./data.ts";

const [job, name = "", steps] = process.argv.slice(3);
const data = dataFolder(process.argv[2]);
const fit = await questionsOf(data, "fit");
const trained = await openBoth(data, "trained");
const trials = lazy(() => openBoth(data, "trials"));
const WARM = join(FOLDER, "warm.safetensors");

async function answer(adapter: Adapter | false): Promise<void> {
  const engine = await trials();
  const written: Written[] = [];
  const all = await questionsOf(data, "report");
  for (const { set, question, answers, candidates } of all.filter((_, i) => i % Number(process.env.EVERY ?? 1) === 0)) {
    const problem = (await pose(engine, { question, within: candidates }))!;
    const evidence = evidenceText(problem.evidence);
    const { draft, reply } = await attempt(engine, problem, adapter);
    written.push({ set, question, answers, evidence, draft, answer: reply.answer });
  }
  await writeFile(join(FOLDER, `${name}.json`), JSON.stringify(written, null, 1));
}

const warm = async () => readAdapter(await openAsBlob(WARM));
const ADAPTERS: Record<string, () => Promise<Adapter | false>> = {
  untrained: async () => false,
  warm,
  trained: async () => (await trained.collection.learned.aligned())!.adapter,
};

async function watch(): Promise<void> {
  for (let last: AlignRun | undefined; ; await setTimeout(4000)) {
    const run = await trained.collection.learned.run<AlignRun>("aligning");
    if (last && run?.stage === "training") {
      console.log(`Kept after ${last.warmed} of ${run.warmed} supervised steps.`);
      return writeFile(WARM, Buffer.from(await writeSafetensors(last.checkpoint.parameters).arrayBuffer()));
    }
    last = run;
  }
}

/** A run's own check is not needed, so it is paused there. */
async function train(variant: Variant): Promise<Adapter> {
  const engine = await trials();
  const { learned } = engine.collection;
  await learned.resetAligned();
  await importAdapter(engine, { weights: await openAsBlob(WARM) });
  const questions = fit.map(({ question, answers, candidates }) => ({ question, answers, within: candidates }));
  const pause = new AbortController();
  const task = { signal: pause.signal, report: ({ stage }: AlignProgress) => stage === "checking" && pause.abort() };
  await align(engine, { questions, variant, steps: Number(steps), minutes: 600 }, task).catch((error: unknown) => {
    if (!hasCode(error, "aborted")) throw error;
  });
  return toAdapter((await learned.run<AlignRun>("aligning"))!.checkpoint.parameters);
}

if (job === "prepare") await writeFile(join(FOLDER, "fit.jsonl"), fit.map((row) => JSON.stringify(row)).join("\n"));
else if (job === "watch") await watch();
else await answer(await (job === "train" ? train(name as Variant) : ADAPTERS[name]!()));
