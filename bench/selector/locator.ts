/** Trains the shipped locator on where the answers stand: `node bench/selector/locator.ts DATA`. */
import { titled } from "../../src/core/documents.ts";
import { at } from "../../src/core/lists.ts";
import { gatherReadings } from "../../src/engine/weigh.ts";
import { FEATURE_WEIGHTS } from "../../src/graphs/adapter.ts";
import { nodeModels } from "../../src/node/models.ts";
import { adapterFile } from "../../src/node/paths.ts";
import type { Lesson } from "../../src/train/distil.ts";
import { locatingLesson } from "../../src/train/locating.ts";
import { dataFolder, openSet } from "../sets.ts";
import { LEARNED } from "./data.ts";
import { save, train } from "./train.ts";

const [MULTI_HOP, SINGLE_HOP] = [
  { size: 6, rows: 3 },
  { size: 3, rows: 2 },
];
/** The rows that are searched over their corpus, and how often a pass repeats each. */
const SEARCHED = [
  { set: "hotpotqa", rows: LEARNED.hotpotqa, repeats: 2, group: MULTI_HOP },
  { set: "2wikimultihopqa", rows: LEARNED["2wikimultihopqa"], repeats: 3, group: MULTI_HOP },
  { set: "hotpotqa-untitled", rows: LEARNED["hotpotqa-untitled"], repeats: 1, group: MULTI_HOP },
  { set: "nq", rows: LEARNED.nq, repeats: 1, group: SINGLE_HOP },
  { set: "squad", rows: 850, repeats: 1, group: SINGLE_HOP },
  { set: "triviaqa", rows: LEARNED.triviaqa, repeats: 1, group: SINGLE_HOP },
];
/** SQuAD's rows from here on are given their own passage alone, which teaches spans at a quarter of the cost. */
const FIRST_UNSEARCHED = 1000;
/** Added to the first feature, relevance. On its own lessons the network is surer than on the held-out questions. */
const MORE_RELEVANCE = 1;

const data = dataFolder(process.argv[2]);
const searched: Lesson[] = [];
for (const { set, rows: count, repeats, group } of SEARCHED) {
  const { engine, rows } = await openSet(data, set, "train");
  const lessons: Lesson[] = [];
  for (const row of rows.slice(0, count)) {
    const { question, relevant } = await engine.rank(row.question, { select: "relevance" });
    const { readings } = await gatherReadings(await engine.scorer(question), engine.coverage(question), relevant);
    const lesson = locatingLesson(
      { ...row, question },
      readings.map(({ input }) => input),
      group,
    );
    if (lesson) lessons.push(lesson);
  }
  for (let i = 0; i < repeats; i++) searched.push(...lessons);
}

const squad = await openSet(data, "squad", "train");
const passages = new Map(squad.engine.collection.passages().map((passage) => [passage.id, passage]));
const features = at(at(searched, 0).texts, 0).features.map(() => 0);
const alone = squad.rows.slice(FIRST_UNSEARCHED).flatMap((row) => {
  const text = titled(passages.get(at(row.support ?? [], 0))!);
  return locatingLesson(row, [{ text, features }], { size: 1, rows: 1 }) ?? [];
});

const models = nodeModels();
const first = await train(models, { job: "locate", lessons: searched, rates: { network: 1.5e-3, features: 2e-2 } });
const lessons = [...searched, ...alone];
const second = await train(models, { job: "locate", lessons, rates: { network: 1.2e-3, features: 1e-2 } }, first);
second[FEATURE_WEIGHTS]!.data[0]! += MORE_RELEVANCE;
await save(adapterFile("locator"), second);
