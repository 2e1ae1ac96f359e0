/** How rewards agree with people on ASQA's pairs: `node bench/judging/rubrics.ts DATA [--fit]`. `--fit` shows the other half. */
import { mean } from "../../src/core/numbers.ts";
import { lazyEach } from "../../src/core/task.ts";
import { grade, writeRubric } from "../../src/grade/grading.ts";
import { VARIANTS } from "../../src/rubric/items.ts";
import { halfOf, openRows } from "./data.ts";

interface Pair {
  question: string;
  passages: string[];
  a: string;
  b: string;
  preferred: string;
}

/** A lead this wide for the answer that people rejected is a gross error. */
const GROSS = 0.2;
const half = process.argv.includes("--fit") ? "fit" : "report";
const { engine, rows } = await openRows<Pair>("asqa", "pairs");
const pairs = rows.filter((row) => halfOf(row) === half && ["a", "b"].includes(row.preferred));

/** Each answer is graded alone, so swapping sides changes nothing. */
async function report(name: string, rewardOf: (pair: Pair, answer: string) => number | Promise<number>): Promise<void> {
  const leads: number[] = [];
  for (const pair of pairs)
    leads.push(((await rewardOf(pair, pair.a)) - (await rewardOf(pair, pair.b))) * (pair.preferred === "a" ? 1 : -1));
  const share = (test: (lead: number) => boolean) => (100 * mean(leads.map((lead) => Number(test(lead))))).toFixed(1);
  console.log(
    `${name}: agrees ${share((lead) => lead > 0)}, ties ${share((lead) => lead === 0)}, gross ${share((lead) => lead < -GROSS)} (${leads.length} pairs)`,
  );
}

await report("the longer answer", (_, answer) => answer.length * 1e-9);
for (const variant of VARIANTS) {
  const rubricFor = lazyEach(async (question: string) => {
    const within = pairs.find((pair) => pair.question === question)!.passages;
    return writeRubric(engine, await engine.rank(question, { within, decline: false }), { variant });
  });
  await report(
    variant,
    async ({ question }, answer) => (await grade(engine, await rubricFor(question), answer)).reward,
  );
}
