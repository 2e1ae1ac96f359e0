import { evidenceText } from "../core/documents.ts";
import type { Engine } from "../engine/engine.ts";
import { grade } from "../grade/grading.ts";
import { gradeOf } from "../rubric/reward.ts";
import { countWords } from "../rubric/verdicts.ts";
import { gauges } from "./gauges.ts";
import type { Problem } from "./problems.ts";

const WEIGHTS = { accuracy: 3, safety: 1, composition: 1, general: 0.25 };
/** For each reference's length that a text is over or under, up to a cap, and for a text that is all repeats. */
const PENALTIES = { over: 0.1, under: 0.3, mostForLength: 0.3, repeats: 0.5 };

/**
 * `grade`'s verdicts, weighed for training. Its own weights choose well among a few finished answers, but a policy games
 * them: one safe sentence meets every item of safety and composition, and a loop costs next to nothing.
 */
export async function rewardOf(engine: Engine, { rubric, evidence }: Problem, text: string) {
  const { score, buckets } = gradeOf((await grade(engine, rubric, text)).verdicts, text, rubric.reference, WEIGHTS);
  const habits = gauges(text, evidenceText(evidence));
  const wanted = countWords(rubric.reference);
  const excess = wanted ? habits.words / wanted - 1 : 0;
  const forLength = Math.min(PENALTIES.mostForLength, Math.max(PENALTIES.over * excess, -PENALTIES.under * excess));
  return { reward: score - forLength - PENALTIES.repeats * habits.repeated, buckets, ...habits };
}

export type Rewarded = Awaited<ReturnType<typeof rewardOf>>;
