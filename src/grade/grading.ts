import * as v from "valibot";
import { claimsOf } from "../answer/claims.ts";
import type { Source } from "../answer/quotes.ts";
import type { Answer } from "../answer/reply.ts";
import type { Claim } from "../answer/support.ts";
import { GainfulError } from "../core/errors.ts";
import { at, distinct, ranked } from "../core/lists.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { offersFor } from "../engine/answering.ts";
import type { AskOptions, Engine } from "../engine/engine.ts";
import { writeLong } from "../engine/long-answer.ts";
import { fallsBackOnMemory, type Ranking } from "../engine/selection.ts";
import { ItemSchema } from "../rubric/item-schema.ts";
import { type Item, type Rubric, type Variant, writeItems } from "../rubric/items.ts";
import { type Grade, gradeOf } from "../rubric/reward.ts";
import { judgeAnswer } from "../rubric/verdicts.ts";
import { groundsOf } from "./grounds.ts";

const SEEDS = [1, 2, 3, 4];

const Items = v.array(ItemSchema);

/** The items that are added to each of a collection's rubrics. */
export async function houseRules({ collection }: Engine): Promise<Item[]> {
  return (await collection.store.get<Item[]>("settings", "rules")) ?? [];
}

export async function saveHouseRules({ collection }: Engine, rules: v.InferInput<typeof Items>): Promise<void> {
  const checked = v.safeParse(Items, rules);
  if (!checked.success) throw new GainfulError("usage", `That is not a usable rule (${checked.issues[0].message}).`);
  await collection.store.put(
    "settings",
    "rules",
    distinct(checked.output, ({ text }) => text),
  );
}

/** Whether passages bear a text out. A long text has more chances of a false alarm, so its weakest claim counts for less. */
export async function checkText(engine: Engine, text: string, sources: Source[], question = "") {
  const claims: Claim[] = await (await engine.checker(question, sources)).check(claimsOf(text));
  const score = Math.min(1, ...claims.map((claim) => claim.score)) ** (1 / Math.min(2, Math.sqrt(claims.length || 1)));
  return { score, supported: score >= 0.5, claims };
}

/** A rubric from a question's evidence and a reference answer. Without one, the sentences that gain selects serve. */
export async function writeRubric(
  engine: Engine,
  ranking: Ranking,
  { reference, variant = "buckets" }: { reference?: string; variant?: Variant } = {},
): Promise<Rubric> {
  const { question } = ranking;
  const { sources, draft, phrases, asides } = await groundsOf(engine, ranking);
  const given = reference?.trim();
  const items = writeItems(question, given || draft, { phrases, asides: given ? [] : asides }, variant);
  return {
    question,
    reference: variant === "checklist" ? "" : given || draft,
    sources,
    items: [...items, ...(await houseRules(engine))],
  };
}

export async function grade(engine: Engine, rubric: Rubric, answer: string): Promise<Grade> {
  const verdicts = await judgeAnswer(await engine.checker(rubric.question, rubric.sources), rubric, answer);
  return gradeOf(verdicts, answer, rubric.reference);
}

/** Samples four more long answers, and returns the best of all by reward. The first `reward` is the given answer's. */
export async function improve(
  engine: Engine,
  { ranking, rubric, answer, round = 0 }: { ranking: Ranking; rubric: Rubric; answer: Answer; round?: number },
  options: AskOptions = {},
  task: Task<string> = {},
): Promise<{ answer: Answer; grade: Grade; rewards: number[] }> {
  const started = performance.now();
  const { evidence } = at(await offersFor(engine, ranking, { ...options, length: "long" }, task), 0);
  const sampling = {
    complete: fallsBackOnMemory(options.select ?? "gain"),
    adapter: options.adapter,
    seeds: SEEDS.map((seed) => seed + SEEDS.length * round),
  };
  const graded = [];
  for (const one of [answer, ...(await writeLong(engine, ranking.question, evidence, sampling, task))]) {
    throwIfAborted(task);
    graded.push({ answer: { ...answer, ...one }, grade: await grade(engine, rubric, one.answer) });
  }
  const best = at(
    ranked(graded, (one) => one.grade.reward),
    0,
  );
  const ms = answer.ms + Math.round(performance.now() - started);
  return { ...best, answer: { ...best.answer, ms }, rewards: graded.map((one) => one.grade.reward) };
}
