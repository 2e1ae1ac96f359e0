/** Times the built page in Chromium, beside stock transformers.js: `npm run bench -- DATA [--json]`. */
import { readFile, rm } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { showModelProgress } from "../src/cli/output.ts";
import { titled } from "../src/core/documents.ts";
import { at } from "../src/core/lists.ts";
import { EMBEDDER, GENERATOR, HUB, JUDGE, RERANKER } from "../src/models/catalogue.ts";
import { obtainModel } from "../src/models/prepare.ts";
import { modelFiles } from "../src/node/paths.ts";
import { chooseModels, launch } from "../test/chromium.ts";
import { staticHost } from "../test/static-host.ts";
import { peakMegabytes, timeAdding, timeQuestion } from "./page.ts";
import { peerEmbedding, setUpPeer } from "./peer/run.ts";
import { WARM_UP } from "./peer/setting.ts";
import { dataFolder, readSet, WORK } from "./sets.ts";

/** Both sides embed this many of the same passages. */
const COMPARED = 400;
const QUESTIONS = 20;

const { values, positionals } = parseArgs({
  options: { json: { type: "boolean" }, passages: { type: "string", default: "10000" } },
  allowPositionals: true,
});
const data = dataFolder(positionals[0]);

function show(name: string, figures: Record<string, number>): void {
  const rounded = Object.entries(figures).map(([key, value]) => [key, Number(value.toPrecision(3))]);
  console.log(
    values.json
      ? JSON.stringify({ name, ...Object.fromEntries(rounded) })
      : `${name}: ${rounded.map((pair) => pair.join(" ")).join(", ")}`,
  );
}

function spread(times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  return { median: at(sorted, sorted.length >> 1), slowest: at(sorted, -1) };
}

const lines = (await readFile(join(data, "hotpotqa/corpus.jsonl"), "utf8"))
  .trim()
  .split("\n")
  .slice(0, Number(values.passages));
for (const model of [EMBEDDER, RERANKER, JUDGE, GENERATOR]) {
  await obtainModel(modelFiles, HUB, model, { report: showModelProgress });
}
const host = await staticHost(await setUpPeer());
const profile = join(WORK, "bench-profile");
await rm(profile, { recursive: true, force: true });
const context = await launch(profile);
context.setDefaultTimeout(600_000);
try {
  const page = at(context.pages(), 0);
  const ready = page.getByText("Ready offline", { exact: true });
  await page.goto(host.app);
  await chooseModels(page, GENERATOR.id);
  await page.getByRole("button", { name: /^Download/ }).click();
  await ready.waitFor();

  await timeAdding(page, "warm-up.jsonl", lines.slice(-WARM_UP));
  const compared = lines.slice(0, COMPARED);
  const ours = await timeAdding(page, "first.jsonl", compared);
  const texts = compared.map((line) => titled(JSON.parse(line)));
  for (const [name, threads] of [
    ["embed", undefined],
    ["embed-tuned-threads", availableParallelism()],
  ] as const) {
    const rates: number[] = [];
    for (const batch of [1, 4]) rates.push(await peerEmbedding(context, host.origin, texts, { batch, threads }));
    const peer = Math.max(...rates);
    show(name, { ours, peer, ratio: ours / peer, peerBatch1: at(rates, 0), peerBatch4: at(rates, 1) });
  }
  show("index", {
    passages: lines.length,
    perSecond: await timeAdding(page, "rest.jsonl", lines.slice(COMPARED, -WARM_UP)),
  });

  const timings = [];
  for (const { question } of (await readSet(data, "hotpotqa", "dev")).slice(0, QUESTIONS)) {
    timings.push(await timeQuestion(page, question));
  }
  show("first-word-ms", spread(timings.map(({ firstWord }) => firstWord)));
  show("toggle-ms", spread(timings.map(({ toggle }) => toggle)));
  show("tab-memory-mb", { peak: await peakMegabytes(page) });

  const reloaded = performance.now();
  await page.reload();
  await ready.waitFor();
  show("reload-to-ready-ms", { ours: performance.now() - reloaded });
} finally {
  await context.close();
  host.close();
}
