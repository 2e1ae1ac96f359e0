import { answerableFeatures, canBeExamined, isAnswerable } from "../answer/answerable.ts";
import { byPassage } from "../core/documents.ts";
import { at } from "../core/lists.ts";
import { isRow } from "../gain/rows.ts";
import type { Engine } from "./engine.ts";
import type { Ranking } from "./selection.ts";

const MOST_EXAMINED = 3;

/**
 * Has the reading model examine the locator's likeliest texts in turn, and gives the features of the case before
 * the first and after each. It gives none where that model could not tell.
 */
export async function* examine(engine: Engine, { question, relevant, candidates, read = [] }: Ranking) {
  const [best] = read;
  const isTable = candidates[0]?.context.some(({ passage, start }) => isRow(passage.text, start));
  if (!best || isTable || !canBeExamined(question) || (await engine.collection.languages()) !== "english") return;
  const known = { relevance: at(relevant, 0).score, isHop: byPassage(best).length > 1 };
  let margin = -Infinity;
  yield answerableFeatures(question, { ...known, margin });
  for (const evidence of read.slice(0, MOST_EXAMINED)) {
    margin = Math.max(margin, at(await engine.extract(question, [evidence]), 0).margin);
    yield answerableFeatures(question, { ...known, margin });
  }
}

/** Whether the evidence is about the question's subject, and does not answer it. */
export async function isNearMiss(engine: Engine, ranking: Ranking): Promise<boolean> {
  let examined = false;
  for await (const features of examine(engine, ranking)) {
    if (isAnswerable(features)) return false;
    examined = true;
  }
  return examined;
}
