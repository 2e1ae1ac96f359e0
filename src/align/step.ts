/** One step of GRPO: sample, grade, and move towards the samples that beat their group. */

import type { Answer } from "../answer/reply.ts";
import type { CheckedSentence } from "../answer/support.ts";
import { at } from "../core/lists.ts";
import { mean } from "../core/numbers.ts";
import type { Adaptable, Policy } from "../core/policy.ts";
import type { Task } from "../core/task.ts";
import { ALIGNED_DECODING } from "../engine/aligned.ts";
import type { Engine } from "../engine/engine.ts";
import { toAdapter } from "../graphs/adapter.ts";
import { BUCKETS, type Item } from "../rubric/items.ts";
import { adamStep, type Checkpoint } from "../train/adam.ts";
import { attempt, type Problem } from "./problems.ts";
import { type Rewarded, rewardOf } from "./reward.ts";

/** Means over a step's samples. */
export interface AlignStep extends Omit<Rewarded, "buckets"> {
  step: number;
  /** The share of each bucket's weight that was met. */
  buckets: Partial<Record<Item["bucket"], number>>;
  /** From the generator without an adapter, in nats a token. */
  kl: number;
}

export interface Learner {
  engine: Engine;
  adaptable: Adaptable;
  policy: Policy;
}

export interface Course {
  step: number;
  rate: number;
  /** Left as it was, so a step that is stopped is simply taken again. */
  from: Checkpoint;
}

const SAMPLES = 4;
const OBJECTIVE = { temperature: 0.7, clip: 0.2, klWeight: 0.01 };
/** A starts at its working size, and B at zero in a model whose activations are large, so B has much further to go. */
const A_SHARE = 0.1;
/** Keeps a group whose rewards hardly differ from counting as much as any other. */
const LEAST_SPREAD = 0.02;

export function advantagesOf(rewards: number[]): number[] {
  const leads = rewards.map((reward) => reward - mean(rewards));
  const spread = Math.sqrt(mean(leads.map((lead) => lead ** 2)));
  return leads.map((lead) => lead / (spread + LEAST_SPREAD));
}

function bucketShares(grades: Rewarded[]): AlignStep["buckets"] {
  const shares = BUCKETS.map((bucket) => {
    const tallies = grades.map(({ buckets }) => buckets[bucket]).filter(({ of }) => of > 0);
    return [bucket, mean(tallies.map(({ met, of }) => met / of))];
  });
  return Object.fromEntries(shares.filter(([, share]) => !Number.isNaN(share)));
}

function update(checkpoint: Checkpoint, gradients: Record<string, Float32Array>, rate: number): void {
  adamStep(checkpoint, [gradients], (name) => (name.includes(".lora_A.") ? rate * A_SHARE : rate));
}

/** Repair puts what a draft left out at the end. A model that learns to go back for it also learns to go round in circles. */
function inEvidenceOrder({ sentences, passages }: Answer): string {
  const placeOf = ({ citations: [first] }: CheckedSentence) =>
    [passages.findIndex(({ id }) => id === first?.passage), first?.span.start ?? 0] as const;
  return sentences
    .toSorted((a, b) => placeOf(a)[0] - placeOf(b)[0] || placeOf(a)[1] - placeOf(b)[1])
    .map(({ text }) => text)
    .join(" ");
}

/**
 * A supervised step towards the generator's own answer, as checking and repair leave it. From a cold start its samples
 * are seldom both long and right, so the reward alone teaches it to say little. No reference or rubric is read here.
 */
export async function warmStep(
  { engine, adaptable, policy }: Learner,
  problem: Problem,
  { rate, from }: Course,
  task: Task,
) {
  const checkpoint = structuredClone(from);
  const answer = inEvidenceOrder((await attempt(engine, problem, false, task)).reply);
  const rollout = await adaptable.follow(await toAdapter(from.parameters), problem.prompt, answer);
  // With an advantage of 1 for its only sample, GRPO's gradient is that of the likelihood.
  const objective = { ...OBJECTIVE, advantages: [1], temperature: 1, clip: 100, klWeight: 0 };
  update(checkpoint, (await policy.learn(from.parameters, rollout, objective)).gradients, rate);
  return checkpoint;
}

/** All the problems are sampled side by side, and each group then makes one update. It reports often, to let other work in. */
export async function takeStep(
  { engine, adaptable, policy }: Learner,
  problems: Problem[],
  { step, rate, from }: Course,
  task: Task<void>,
): Promise<{ checkpoint: Checkpoint; row: AlignStep }> {
  const checkpoint = structuredClone(from);
  const rollouts = await adaptable.rollOut(
    await toAdapter(from.parameters),
    problems.map(({ prompt }) => prompt),
    { samples: SAMPLES, maxTokens: ALIGNED_DECODING.maxTokens, temperature: OBJECTIVE.temperature, seed: step },
    task,
  );
  const samples: Rewarded[] = [];
  const divergences: number[] = [];
  for (const [i, rollout] of rollouts.entries()) {
    const problem = at(problems, i);
    for (const { text } of rollout.samples) {
      samples.push(await rewardOf(engine, problem, text));
      await task.report?.();
    }
    const advantages = advantagesOf(samples.slice(-SAMPLES).map(({ reward }) => reward));
    const { gradients, kl } = await policy.learn(checkpoint.parameters, rollout, { ...OBJECTIVE, advantages });
    update(checkpoint, gradients, rate);
    divergences.push(kl);
  }
  const average = (name: "reward" | "words" | "copied" | "repeated") => mean(samples.map((sample) => sample[name]));
  const row = {
    step,
    reward: average("reward"),
    buckets: bucketShares(samples),
    kl: mean(divergences),
    words: average("words"),
    copied: average("copied"),
    repeated: average("repeated"),
  };
  return { checkpoint, row };
}
