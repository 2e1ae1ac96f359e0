/** Recall at 5 for follow-ups on MTRAG: `node bench/judging/follow-ups.ts DATA [--fit]`. `--fit` shows the other half. */
import { mean } from "../../src/core/numbers.ts";
import type { KnownQuestion } from "../../src/evaluate/questions.ts";
import { exchangesOf, queryFor, type Said } from "../../src/review/queries.ts";
import { halfOf, openRows } from "./data.ts";

type Row = KnownQuestion & { history: Said[] };

const half = process.argv.includes("--fit") ? "fit" : "report";
const { engine, rows } = await openRows<Row>("mtrag-un", "dev");
await engine.embed();
const asked = rows.filter((row) => halfOf(row) === half && row.history.length && row.support?.length);
const after = (history: Said[], question: string) =>
  [...history.map(({ text }) => text), question].join(" ").slice(-2000);
const QUERIES: Record<string, (row: Row) => string> = {
  "the last turn": ({ question }) => question,
  "the whole history": ({ history, question }) => after(history, question),
  "the user's turns": ({ history, question }) =>
    after(
      history.filter(({ speaker }) => speaker === "user"),
      question,
    ),
  "made to stand alone": ({ history, question }) => queryFor(engine, question, exchangesOf(history)),
};
for (const [name, queryOf] of Object.entries(QUERIES)) {
  const recalls = [];
  for (const row of asked) {
    const top = (await engine.search(queryOf(row), { top: 5 })).map(({ passage }) => passage.id);
    recalls.push(mean(row.support!.map((id) => Number(top.includes(id)))));
  }
  console.log(`${name}: ${(100 * mean(recalls)).toFixed(1)} (${asked.length} questions)`);
}
