import type { Span } from "../core/documents.ts";
import { at } from "../core/lists.ts";
import type { Job, Selector, SelectorInput, Student, Tensors } from "../core/models.ts";
import { mean } from "../core/numbers.ts";
import { type Random, seeded, shuffled } from "../core/random.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { CLASSIFIER, FEATURE_WEIGHTS } from "../graphs/adapter.ts";
import { adamStep, type Checkpoint } from "./adam.ts";
import { drawGroup, toBatch } from "./batch.ts";

export interface Lesson {
  question: string;
  /** The likeliest first. For the locator, each with the places where the answer stands in it. */
  texts: (SelectorInput & { answers?: Span[] })[];
  /** A distribution over the texts. */
  target: number[];
  /** How many of the texts a step draws, and the rows of 256 tokens that it has for them. */
  group: { size: number; rows: number };
}

export interface Course {
  job: Job;
  lessons: Lesson[];
  steps: number;
  /** The peak learning rates. Feature weights that start at zero have much further to go than the network. */
  rates: { network: number; features: number };
}

export interface DistilProgress {
  checkpoint: Checkpoint;
  loss: number;
}

export const GROUPS_A_STEP = 4;
const WARM_UP = 0.1;

async function batchFor(selector: Selector, { question, texts, target, group }: Lesson, width: number, random: Random) {
  const drawn = drawGroup(target, group.size, random).map((member) => ({ ...member, ...at(texts, member.index) }));
  const hidden = await selector.trunk(
    question,
    drawn.map(({ text }) => text),
  );
  const members = drawn.map((member, i) => ({ ...member, ...at(hidden, i), target: at(target, member.index) }));
  return toBatch(members, group.rows, width);
}

/**
 * Trains an adapter on from `checkpoint`, which it updates and reports after each step. Every draw is seeded by its
 * step, so a run that resumes ends with the same weights as one that never stopped.
 */
export async function distil(
  { student, selector }: { student: Student; selector: Selector },
  course: Course,
  checkpoint: Checkpoint,
  task: Task<DistilProgress> = {},
): Promise<Tensors> {
  const { job, lessons, steps, rates } = course;
  const epochs = Math.ceil((steps * GROUPS_A_STEP) / lessons.length);
  const order = Array.from({ length: epochs }, (_, epoch) => shuffled(lessons, seeded(-1 - epoch))).flat();
  const width = checkpoint.parameters[CLASSIFIER]!.data.length;
  while (checkpoint.step < steps) {
    const { step, parameters } = checkpoint;
    const random = seeded(step + 1);
    const results = [];
    for (const lesson of order.slice(step * GROUPS_A_STEP, (step + 1) * GROUPS_A_STEP)) {
      throwIfAborted(task);
      results.push(await student.learn(job, parameters, await batchFor(selector, lesson, width, random)));
    }
    const pace = Math.min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1);
    adamStep(
      checkpoint,
      results.map(({ gradients }) => gradients),
      (name) => pace * (name === FEATURE_WEIGHTS ? rates.features : rates.network),
    );
    await task.report?.({ checkpoint, loss: mean(results.map(({ loss }) => loss)) });
  }
  return checkpoint.parameters;
}
