/** Declining: `node bench/judging/declining.ts DATA`. With `--fit`, the weights that spot a near miss are fitted instead. */
import { mean } from "../../src/core/numbers.ts";
import { averageScore } from "../../src/core/scoring.ts";
import type { Engine } from "../../src/engine/engine.ts";
import { examine } from "../../src/engine/near-miss.ts";
import { documentsAreSilent, lacksAnswer, type Ranking } from "../../src/engine/selection.ts";
import type { KnownQuestion } from "../../src/evaluate/questions.ts";
import { openSource } from "../selector/data.ts";
import { dataFolder, openSet, readSet } from "../sets.ts";
import { balancedAccuracy, type Case, fitLogistic, halfOf, openRows, saveWeights } from "./data.ts";

/** Added to the fitted constant: a refusal hides an answer that the user could have checked against its quote. */
const LENIENCE = 0.85;
const data = dataFolder(process.argv[2]);
const isFitting = process.argv.includes("--fit");
const [squad2, clapnq] = [
  await openRows<KnownQuestion>("squad2", isFitting ? "train" : "dev"),
  await openRows<KnownQuestion>("clapnq", "dev"),
];
const fixed = {
  squad2: { ...squad2, rows: squad2.rows.filter((_, i) => !isFitting || i % 8 === 0) },
  clapnq: { ...clapnq, rows: clapnq.rows.filter((row) => halfOf(row) === (isFitting ? "fit" : "report")) },
};

async function answers(engine: Engine, { question }: KnownQuestion, within?: string[]): Promise<boolean> {
  return !lacksAnswer(await engine.rank(question, { within }), "gain");
}

if (isFitting) {
  const cases: Case[] = [];
  const learn = async (engine: Engine, ranking: Ranking, truth: boolean, times = 1) => {
    let features: number[] | undefined;
    if (!documentsAreSilent(ranking)) for await (features of examine(engine, ranking));
    if (features) cases.push(...new Array(times).fill({ features, truth }));
  };
  const rank = (engine: Engine, question: string, within?: string[]) =>
    engine.rank(question, { within, decline: false });
  // The smaller sets count more than once.
  for (const [name, { engine, rows }] of Object.entries(fixed)) {
    for (const { question, answers, candidates } of rows)
      await learn(engine, await rank(engine, question, candidates), answers.length > 0, name === "clapnq" ? 2 : 1);
  }
  const { engine, rows } = await openSet(data, "squad", "train", { threads: 1 });
  for (const { question } of rows.filter((_, i) => i % 20 === 0))
    await learn(engine, await rank(engine, question), true);
  for (const { question } of (await readSet(data, "nq", "train")).slice(0, 220))
    await learn(engine, await rank(engine, question), false, 8);
  // The reading model learned from SQuAD. Other kinds of question must pass too, once their answer has been found.
  for (const set of ["hotpotqa", "2wikimultihopqa", "nq"]) {
    const { engine, heldOut } = await openSource(data, set, 1);
    for (const { question, answers } of heldOut.slice(0, 70)) {
      const ranking = await rank(engine, question);
      if (averageScore(ranking.guesses[0]?.text ?? "", answers) > 0.5) await learn(engine, ranking, true, 2);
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
    ["squad", "nq", 200],
    ["nq", "nq", 100],
    ["hotpotqa", "hotpotqa", 100],
  ] as const) {
    const { engine } = await openSet(data, corpus, "dev", { threads: 1 });
    const said = [];
    for (const row of (await readSet(data, set, "dev")).slice(0, count)) said.push(Number(await answers(engine, row)));
    console.log(`${count} ${set} questions over ${corpus}: ${(100 * mean(said)).toFixed(1)}% answered`);
  }
}
