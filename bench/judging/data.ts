import { createHash } from "node:crypto";
import { openAsBlob } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { at } from "../../src/core/lists.ts";
import { logistic, mean } from "../../src/core/numbers.ts";
import { open } from "../../src/node/open.ts";
import { dataFolder, WORK } from "../sets.ts";

/** Sets without a train split are halved by a hash of the question. Choices are made on `fit`, and `report` is reported. */
export function halfOf({ question }: { question: string }): "fit" | "report" {
  return at(createHash("sha256").update(question).digest(), 0) % 2 ? "report" : "fit";
}

/** An engine over a set's corpus, not yet embedded, and the rows of one of its files. */
export async function openRows<Row>(set: string, file: string) {
  const folder = join(dataFolder(process.argv[2]), set);
  const engine = await open({ store: join(WORK, "stores"), collection: set, threads: 1 });
  await engine.add([{ name: "corpus.jsonl", content: await openAsBlob(join(folder, "corpus.jsonl")) }]);
  const lines = (await readFile(join(folder, `${file}.jsonl`), "utf8")).trim().split("\n");
  return { engine, rows: lines.map((line): Row => JSON.parse(line)) };
}

export interface Case {
  truth: boolean;
  features: number[];
}

/** Logistic regression in which both classes weigh the same. The first feature is the constant 1. */
export function fitLogistic(cases: Case[], decay = 0.002): number[] {
  const share = mean(cases.map(({ truth }) => Number(truth)));
  let weights = at(cases, 0).features.map(() => 0);
  for (let step = 0; step < 3000; step++) {
    const errors = cases.map(
      ({ truth, features }) => (Number(truth) - logistic(features, weights)) / (truth ? share : 1 - share),
    );
    weights = weights.map(
      (weight, f) =>
        weight + 0.25 * (mean(cases.map(({ features }, i) => errors[i]! * features[f]!)) - (f && decay * weight)),
    );
  }
  return weights;
}

export function saveWeights(path: string, weights: number[]): Promise<void> {
  return writeFile(
    new URL(`../../src/${path}`, import.meta.url),
    `[${weights.map((weight) => Number(weight.toFixed(2))).join(", ")}]\n`,
  );
}

export function balancedAccuracy(outcomes: { truth: boolean; said: boolean }[]): string {
  const [yes, no] = [true, false].map(
    (truth) => 100 * mean(outcomes.filter((one) => one.truth === truth).map(({ said }) => Number(said === truth))),
  ) as [number, number];
  return `${((yes + no) / 2).toFixed(1)} (${yes.toFixed(1)} of the true, ${no.toFixed(1)} of the false; ${outcomes.length} rows)`;
}
