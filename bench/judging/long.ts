/** Long answers on CLAPnq: `node bench/judging/long.ts DATA`. With `--fit`, the choice of their sentences is fitted instead. */
import { excerptText } from "../../src/core/documents.ts";
import { at } from "../../src/core/lists.ts";
import { mean } from "../../src/core/numbers.ts";
import { tokenF1 } from "../../src/core/scoring.ts";
import { shareIn, termSet } from "../../src/core/terms.ts";
import { tellingEvidence, weighSentences } from "../../src/engine/long-answer.ts";
import type { KnownQuestion } from "../../src/evaluate/questions.ts";
import { type Case, fitLogistic, halfOf, openRows, saveWeights } from "./data.ts";

const half = process.argv.includes("--fit") ? "fit" : "report";
const { engine, rows } = await openRows<KnownQuestion>("clapnq", "dev");
const cases: Case[] = [];
const figures: Record<string, number>[] = [];
for (const { question, answers, candidates } of rows.filter((row) => row.answers.length && halfOf(row) === half)) {
  const options = { within: candidates, decline: false, length: "long" } as const;
  const ranking = await engine.rank(question, options);
  const f1 = (text: string) => 100 * tokenF1(text, answers);
  const chosen = (await tellingEvidence(engine, ranking)).map(excerptText).join(" ");
  const own = {
    "F1 of the passage": f1(at(ranking.relevant, 0).passage.text),
    "F1 of the chosen sentences": f1(chosen),
  };
  if (half === "fit") {
    const { all, features } = await weighSentences(engine, ranking);
    for (const [i, { sentence }] of all.entries()) {
      const truth = answers.some((answer) => shareIn(termSet(excerptText(sentence)), termSet(answer)) > 0.6);
      cases.push({ truth, features: at(features, i) });
    }
    figures.push(own);
    continue;
  }
  let written = 0;
  const started = performance.now();
  const {
    answer,
    sentences,
    passages,
    removed = [],
  } = await engine.answer(ranking, options, { report: () => (written = performance.now()) });
  const quotes = sentences.flatMap(({ citations }) => citations);
  figures.push({
    ...own,
    "F1 of the answer": f1(answer),
    "% of quotes in their passage":
      100 *
      mean(quotes.map(({ passage, quote }) => Number(passages.find(({ id }) => id === passage)?.text.includes(quote)))),
    "% of sentences that are quotations": 100 * mean(sentences.map(({ quoted }) => Number(!!quoted))),
    "sentences that failed": removed.length,
    ...(written > 0 && { "ms writing": written - started, "ms checking": performance.now() - written }),
  });
}
console.log(`${figures.length} questions`);
for (const name of new Set(figures.flatMap(Object.keys)))
  console.log(name, mean(figures.flatMap((row) => row[name] ?? []).filter(Number.isFinite)).toFixed(1));
if (half === "fit") await saveWeights("gain/telling-weights.json", fitLogistic(cases, 0.005));
