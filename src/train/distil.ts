import { at } from "../core/lists.ts";
import type { Trunk } from "../core/models.ts";
import { mean } from "../core/numbers.ts";
import { seeded, shuffled } from "../core/random.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { FEATURE_WEIGHTS } from "../graphs/selector.ts";
import { drawGroup, toBatch } from "./batch.ts";
import type { Example } from "./examples.ts";
import type { Parameters, Student } from "./student.ts";

export interface Lesson {
  example: Example;
  /** A distribution over the example's evidence. */
  target: number[];
}

/** All that a run needs to go on. It is a structured clone, so any store can hold it. */
export interface Checkpoint {
  step: number;
  parameters: Parameters;
  /** Adam's running means of each gradient and of its square. */
  moments: Record<string, [Float32Array, Float32Array]>;
}

export interface DistilProgress {
  checkpoint: Checkpoint;
  steps: number;
  loss: number;
}

const GROUPS_A_STEP = 4;
const WARM_UP = 0.1;
const LEARNING_RATE = 1e-3;
/** The feature weights start at zero and have much further to go. */
const FEATURE_RATE = 2e-2;
const [BETA_1, BETA_2] = [0.9, 0.99];

function adamStep({ parameters, moments, step }: Checkpoint, gradients: Record<string, Float32Array>[], pace: number) {
  const correction = Math.sqrt(1 - BETA_2 ** step) / (1 - BETA_1 ** step);
  for (const [name, { data }] of Object.entries(parameters)) {
    moments[name] ??= [new Float32Array(data.length), new Float32Array(data.length)];
    const [first, second] = moments[name];
    const parts = gradients.map((group) => group[name]!);
    const rate = pace * correction * (name === FEATURE_WEIGHTS ? FEATURE_RATE : LEARNING_RATE);
    for (let i = 0; i < data.length; i++) {
      let gradient = 0;
      for (const part of parts) gradient += part[i]! / parts.length;
      first[i] = BETA_1 * first[i]! + (1 - BETA_1) * gradient;
      second[i] = BETA_2 * second[i]! + (1 - BETA_2) * gradient ** 2;
      data[i]! -= (rate * first[i]!) / (Math.sqrt(second[i]!) + 1e-8);
    }
  }
}

/**
 * Trains the selector by listwise KL, and reports a checkpoint after each step. Every draw is seeded by its step,
 * so a run that resumes ends with the same weights as one that never stopped.
 */
export async function distil(
  student: Student,
  trunk: Trunk,
  lessons: Lesson[],
  { epochs, resume }: { epochs: number; resume?: Checkpoint },
  task: Task<DistilProgress> = {},
): Promise<Parameters> {
  const order = Array.from({ length: epochs }, (_, epoch) => shuffled(lessons, seeded(-1 - epoch))).flat();
  const steps = Math.ceil(order.length / GROUPS_A_STEP);
  const features = at(at(lessons, 0).example.evidence, 0).features.length;
  const checkpoint = resume ?? { step: 0, parameters: student.start(features, seeded(0)), moments: {} };
  while (checkpoint.step < steps) {
    throwIfAborted(task);
    const { step } = checkpoint;
    const random = seeded(step + 1);
    const results = [];
    for (const { example, target } of order.slice(step * GROUPS_A_STEP, (step + 1) * GROUPS_A_STEP)) {
      const group = drawGroup(target, random).map((member) => ({ ...member, ...at(example.evidence, member.index) }));
      const hidden = await trunk(
        example.question,
        group.map(({ text }) => text),
      );
      const members = group.map((member, i) => ({
        ...member,
        hidden: at(hidden, i),
        target: at(target, member.index),
      }));
      results.push(await student.learn(checkpoint.parameters, toBatch(members, student.width)));
    }
    checkpoint.step++;
    const pace = Math.min(checkpoint.step / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1);
    adamStep(
      checkpoint,
      results.map(({ gradients }) => gradients),
      pace,
    );
    await task.report?.({ checkpoint, steps, loss: mean(results.map(({ loss }) => loss)) });
  }
  return checkpoint.parameters;
}
