/** Declining: `tsx bench/judging/declining.ts DATA`. With `--fit`, the weights that spot a near miss are fitted instead. */
import { mean } from "../../src/core/numbers.ts";
import { averageScore } from "../../src/core/scoring.ts";
import type { Engine } from "../../src/engine/engine.ts";
import { answerability } from "../../src/engine/ranker.ts";
import { lacksAnswer } from "../../src/engine/selection.ts";
import type { KnownQuestion } from "../../src/evaluate/questions.ts";
import { openSource } from "../selector/data.ts";
import { dataFolder, openSet, readSet } from "../sets.ts";
import { balancedAccuracy, type Case, fitLogistic, halfOf, openRows, saveWeights } from "./data.ts";

/** Added to the fitted constant: a refusal hides an answer that the user could have checked against its quote. */
const LENIENCE = 0.7;
const data = dataFolder(process.argv[2]);
const isFitting = process.argv.includes("--fit");
const [squad2, clapnq] = [
  await openRows<KnownQuestion>("squad2", isFitting ? "train" : "dev"),
  await openRows<KnownQuestion>("clapnq", "dev"),
];
const fixed = {
  squad2: { ...squad2, rows: squad2.rows.filter((_, i) => !isFitting || i % 6 === 0) },
  clapnq: { ...clapnq, rows: clapnq.rows.filter((row) => halfOf(row) === (isFitting ? "fit" : "report")) },
};

async function answers(engine: Engine, { question }: KnownQuestion, within?: string[]): Promise<boolean> {
  return !lacksAnswer(await engine.rank(question, { within }), "gain");
}

if (isFitting) {
  const cases: Case[] = [];
  for (const [name, { engine, rows }] of Object.entries(fixed)) {
    for (const { question, answers, candidates } of rows) {
      const features = await answerability(engine, await engine.rank(question, { within: candidates, decline: false }));
      // The smaller set counts twice.
      if (features) cases.push(...new Array(name === "clapnq" ? 2 : 1).fill({ features, truth: answers.length > 0 }));
    }
  }
  // Questions that need two passages must not be taken for near misses when their answer has been found.
  for (const set of ["hotpotqa", "2wikimultihopqa"]) {
    const { engine, heldOut } = await openSource(data, set, 1);
    for (const { question, answers } of heldOut) {
      const ranking = await engine.rank(question, { decline: false });
      const features = await answerability(engine, ranking);
      if (features && averageScore(ranking.guesses[0]?.text ?? "", answers) > 0.5)
        cases.push({ features, truth: true });
    }
  }
  const weights = fitLogistic(cases);
  await saveWeights("answer/answerable-weights.json", weights.with(0, weights[0]! + LENIENCE));
} else {
  for (const [name, { engine, rows }] of Object.entries(fixed)) {
    const outcomes = [];
    for (const row of rows)
      outcomes.push({ truth: row.answers.length > 0, said: await answers(engine, row, row.candidates) });
    console.log(name, balancedAccuracy(outcomes));
  }
  for (const [corpus, set, count] of [
    ["squad", "squad", 300],
    ["squad", "nq", 100],
    ["hotpotqa", "hotpotqa", 100],
  ] as const) {
    const { engine } = await openSet(data, corpus, "dev", { threads: 1 });
    const said = [];
    for (const row of (await readSet(data, set, "dev")).slice(0, count)) said.push(Number(await answers(engine, row)));
    console.log(`${count} ${set} questions over ${corpus}: ${(100 * mean(said)).toFixed(1)}% answered`);
  }
}
