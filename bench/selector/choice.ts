/**
 * Fits the weights that choose among several answers, on the held-out train questions:
 * `node bench/selector/choice.ts DATA`. It prints Avg under five-fold cross-validation.
 */
import { writeFile } from "node:fs/promises";
import { at } from "../../src/core/lists.ts";
import { argmax, mean, softmax, sum } from "../../src/core/numbers.ts";
import { averageScore } from "../../src/core/scoring.ts";
import { tryOffers } from "../../src/engine/respond.ts";
import { chooseEvidence } from "../../src/engine/selection.ts";
import { choiceFeatures, leavesDoubt } from "../../src/gain/choice.ts";
import { dataFolder } from "../sets.ts";
import { HELD_OUT, openSource } from "./data.ts";

const [STEPS, RATE, DECAY, FOLDS] = [600, 2, 0.002, 5];

interface Case {
  set: string;
  doubt: boolean;
  features: number[][];
  scores: number[];
}

function judged(weights: number[], { features }: Case): number[] {
  return features.map((row) => sum(row.map((value, i) => value * at(weights, i))));
}

/** Gradient ascent on the mean score of an answer drawn from the softmax. */
function fit(cases: Case[]): number[] {
  let weights = at(at(cases, 0).features, 0).map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const slopes = cases.map((one) => {
      const shares = softmax(judged(weights, one));
      const expected = sum(shares.map((share, i) => share * at(one.scores, i)));
      const pull = shares.map((share, i) => share * (at(one.scores, i) - expected));
      return weights.map((_, f) => sum(pull.map((force, i) => force * at(at(one.features, i), f))));
    });
    weights = weights.map((weight, f) => weight + RATE * (mean(slopes.map((slope) => at(slope, f))) - DECAY * weight));
  }
  return weights;
}

const cases: Case[] = [];
for (const set of HELD_OUT) {
  const { engine, heldOut } = await openSource(dataFolder(process.argv[2]), set, 1);
  const writer = { memo: engine.collection.memo, generator: await engine.models.generator() };
  for (const row of heldOut) {
    const ranking = await engine.rank(row.question);
    const { question, guesses } = ranking;
    const tries = await tryOffers(writer, question, chooseEvidence(ranking, "gain", "short"), {});
    const scores = tries.map(({ text }) => averageScore(text, row.answers));
    cases.push({
      set,
      scores,
      doubt: leavesDoubt(question, at(tries, 0), guesses),
      features: choiceFeatures(question, tries, guesses),
    });
  }
}

const folds = Array.from({ length: FOLDS }, (_, fold) =>
  fit(cases.filter(({ doubt }, i) => doubt && i % FOLDS !== fold)),
);
const policies: Record<string, (one: Case, weights: number[]) => number> = {
  first: () => 0,
  "when in doubt": (one, weights) => (one.doubt ? argmax(judged(weights, one)) : 0),
  always: (one, weights) => argmax(judged(weights, one)),
  "best possible": ({ scores }) => argmax(scores),
};
for (const [name, choose] of Object.entries(policies)) {
  const scored = cases.map((one, i) => ({ ...one, score: at(one.scores, choose(one, at(folds, i % FOLDS))) }));
  const bySet = HELD_OUT.map((set) => 100 * mean(scored.filter((one) => one.set === set).map(({ score }) => score)));
  console.log(name, bySet.map((avg, i) => `${HELD_OUT[i]} ${avg.toFixed(1)}`).join("  "));
}
console.log(`in doubt: ${cases.filter(({ doubt }) => doubt).length} of ${cases.length}`);
const weights = fit(cases.filter(({ doubt }) => doubt)).map((weight) => weight.toFixed(2));
await writeFile(
  new URL("../../src/gain/choice-weights.json", import.meta.url),
  `[${weights.map(Number).join(", ")}]\n`,
);
