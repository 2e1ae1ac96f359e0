/** `node bench/alignment/table.ts [--axes] BASELINE NAME...`: each condition, and its paired change from the baseline. */
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gauges } from "../../src/align/gauges.ts";
import { at } from "../../src/core/lists.ts";
import { mean } from "../../src/core/numbers.ts";
import { tokenF1 } from "../../src/core/scoring.ts";
import { countWords } from "../../src/rubric/verdicts.ts";
import { changeOf, type Paired } from "../../src/tune/change.ts";
import { FOLDER, SETS, type Written } from "./data.ts";

/** The other judges are slow, and see one question in so many. */
const JUDGED = 3;

const names = process.argv.slice(2).filter((name) => name !== "--axes");
const isJudged = process.argv.includes("--axes");
const read = async (name: string): Promise<Written[]> =>
  JSON.parse(await readFile(join(FOLDER, `${name}.json`), "utf8"));
const baseline = await read(at(names, 0));

type Measure = (text: string, written: Written) => number | Promise<number>;
const MEASURES: Record<string, Measure> = isJudged
  ? (await import("./judges.ts")).AXES
  : {
      F1: (text, { answers }) => 100 * tokenF1(text, answers),
      words: countWords,
      "the references' words": (_, { answers }) => mean(answers.map(countWords)),
      "% copied": (text, { evidence }) => 100 * gauges(text, evidence).copied,
      "% repeated": (text, { evidence }) => 100 * gauges(text, evidence).repeated,
    };

for (const name of names) {
  const own = await read(name);
  for (const sets of isJudged ? [SETS] : [...SETS.map((set) => [set]), SETS]) {
    const pairs = baseline
      .filter(({ set }, i) => sets.includes(set) && (!isJudged || i % JUDGED === 0))
      .flatMap((before) =>
        own.filter(({ question }) => question === before.question).map((after) => ({ before, after })),
      );
    for (const part of ["draft", "answer"] as const) {
      const cells: string[] = [];
      for (const [label, measure] of Object.entries(MEASURES)) {
        const scores: Paired = [];
        for (const { before, after } of pairs)
          scores.push([await measure(before[part], before), await measure(after[part], after)]);
        const { before, after, interval } = changeOf(scores);
        const change = `${(after! - before!).toFixed(2)}; ${interval!.map((end) => end.toFixed(2)).join(" to ")}`;
        cells.push(`${label} ${after!.toFixed(2)}${after === before ? "" : ` (${change})`}`);
      }
      console.log(`${name}, ${sets.join("+")} (${pairs.length}), ${part}: ${cells.join(" | ")}`);
    }
  }
}
