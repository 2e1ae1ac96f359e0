/** Whether reranking 20 candidates first loses evidence that reranking all 100 finds: `node bench/cascade.ts DATA`. */
import { bootstrapInterval } from "../src/core/bootstrap.ts";
import { evidenceText } from "../src/core/documents.ts";
import { mean } from "../src/core/numbers.ts";
import { holdsAnswer } from "../src/core/scoring.ts";
import type { Engine } from "../src/engine/engine.ts";
import { RETRIEVED, WIDE } from "../src/engine/ranker.ts";
import { type Candidate, gatherEvidence, weigh } from "../src/engine/weigh.ts";
import { dataFolder, openSet } from "./sets.ts";

const SETS = ["hotpotqa", "2wikimultihopqa", "nq"];
const QUESTIONS = 50;

async function fromAll(engine: Engine, question: string): Promise<Candidate[]> {
  const [scorer, hits] = [await engine.scorer(question), await engine.search(question, { top: WIDE })];
  const relevant = (await scorer.rerank(hits.map(({ passage }) => passage))).slice(0, RETRIEVED);
  const locator = await engine.models.adapter("locator");
  const { proposals } = await gatherEvidence(scorer, locator, engine.coverage(question), relevant);
  return weigh(scorer, await engine.adapterFor({}), proposals);
}

const results: { same: number; widened: number; cascade: number; all: number }[] = [];
for (const set of SETS) {
  const { engine, rows } = await openSet(dataFolder(process.argv[2]), set, "train", { threads: 1 });
  for (const { question, answers } of rows.slice(-QUESTIONS)) {
    const { candidates, widened } = await engine.rank(question);
    const [cascade = "", all = ""] = [candidates, await fromAll(engine, question)].map(([best]) =>
      evidenceText(best?.evidence ?? []),
    );
    const holds = (text: string) => Number(holdsAnswer(text, answers));
    results.push({
      same: Number(cascade === all),
      widened: Number(!!widened),
      cascade: holds(cascade),
      all: holds(all),
    });
  }
}
for (const key of ["same", "widened", "cascade", "all"] as const) {
  console.log(key, (100 * mean(results.map((result) => result[key]))).toFixed(1));
}
console.log("cascade minus all", bootstrapInterval(results.map(({ cascade, all }) => 100 * (cascade - all))));
