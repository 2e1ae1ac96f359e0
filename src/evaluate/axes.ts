import { claimsOf } from "../answer/claims.ts";
import type { Answer } from "../answer/reply.ts";
import { mean } from "../core/numbers.ts";
import type { AskOptions, Engine } from "../engine/engine.ts";
import { grade, writeRubric } from "../grade/grading.ts";

export const AXES = ["composition", "grounding", "instructions", "draftGrounding"] as const;

/** Percentages for a long answer. `composition` and `instructions` are heuristics: two buckets of its rubric. */
export type Axes = Record<(typeof AXES)[number], number>;

/** Nothing for a short answer or a refusal. The rubric never sees the accepted answers. */
export async function axesOf(
  engine: Engine,
  reply: Answer,
  { within, documents }: AskOptions,
): Promise<Axes | undefined> {
  const { question, answer, length, source, sentences, removed = [] } = reply;
  if (length !== "long" || source === "none") return undefined;
  const rubric = await writeRubric(engine, await engine.rank(question, { within, documents, decline: false }));
  const { composition, general } = (await grade(engine, rubric, answer)).buckets;
  const claims = await (await engine.checker(question, reply.passages)).check(claimsOf(answer));
  const kept = sentences.filter(({ supported, quoted }) => supported && !quoted).length;
  return {
    composition: (100 * composition.met) / composition.of,
    instructions: (100 * general.met) / general.of,
    grounding: 100 * (mean(claims.map(({ supported }) => Number(supported))) || 0),
    draftGrounding: (100 * kept) / (kept + removed.length || 1),
  };
}
