/**
 * What 15 minutes of tuning do to a corpus's real questions: `node bench/tuning.ts DATA`. The corpus is the SQuAD
 * articles that the dev questions are about, which no training question is. Tuning is not shown those questions.
 */
import { rm } from "node:fs/promises";
import { bootstrapInterval } from "../src/core/bootstrap.ts";
import { at } from "../src/core/lists.ts";
import type { Adapter } from "../src/core/models.ts";
import { mean, signed } from "../src/core/numbers.ts";
import { evaluateEach } from "../src/evaluate/evaluate.ts";
import { toAdapter } from "../src/graphs/adapter.ts";
import { open } from "../src/node/open.ts";
import { describeResult } from "../src/tune/report.ts";
import { type Run, type TuneProgress, tune } from "../src/tune/tune.ts";
import { dataFolder, openSet, WORK } from "./sets.ts";

const squad = await openSet(dataFolder(process.argv[2]), "squad", "dev", { threads: 1 });
const supporting = new Set(squad.rows.flatMap(({ support }) => support ?? []));
const passages = squad.engine.collection.passages();
const titles = new Set(passages.filter(({ id }) => supporting.has(id)).map(({ title }) => title));
const corpus = passages
  .filter(({ title }) => titles.has(title))
  .map(({ id, title, text }) => `${JSON.stringify({ _id: id, title, text })}\n`);

const store = `${WORK}/tuning`;
await rm(store, { recursive: true, force: true });
const engine = await open({ store, threads: 1 });
await engine.add([{ name: "corpus.jsonl", content: new Blob(corpus) }]);
await engine.embed();

// The trained selector is scored even if it is not adopted.
let trained: Adapter | undefined;
const report = async ({ stage }: TuneProgress) => {
  const training =
    stage === "checking" && !trained ? (await engine.collection.learned.run<Run>("tuning"))?.training : undefined;
  if (training && training.checkpoint.step === training.steps)
    trained = await toAdapter(training.checkpoint.parameters);
};
const started = performance.now();
const result = await tune(engine, { minutes: 15 }, { report });
console.log(
  `${corpus.length} passages, ${((performance.now() - started) / 60_000).toFixed(1)} minutes, ${result.losses.length} steps.`,
  describeResult(result),
);

const scores = async (selector?: Adapter) =>
  (await evaluateEach(engine, squad.rows, ["gain"], { selector, decline: false })).map(
    ({ attempts }) => at(attempts, 0).avg,
  );
const [before, after] = [await scores(await engine.models.adapter("gain")), await scores(trained)];
const changes = after.map((avg, i) => avg - at(before, i));
const interval = bootstrapInterval(changes).map(signed).join(" to ");
console.log(
  `Real questions: ${mean(before).toFixed(1)} shipped, ${mean(after).toFixed(1)} trained: ${signed(mean(changes))} (${interval})`,
);
