import { writeFile } from "node:fs/promises";
import { at } from "../../src/core/lists.ts";
import type { Models, Tensors } from "../../src/core/models.ts";
import { mean } from "../../src/core/numbers.ts";
import { writeSafetensors } from "../../src/graphs/safetensors.ts";
import { startingFrom } from "../../src/train/adam.ts";
import { type Course, distil, GROUPS_A_STEP } from "../../src/train/distil.ts";

const STEPS_A_LINE = 50;

/** Trains for some passes over the lessons, from the relevance model unless `from` is given. */
export async function train(
  models: Models,
  { epochs = 1, ...course }: Omit<Course, "steps"> & { epochs?: number },
  from?: Tensors,
) {
  const [student, selector] = [await models.student(), await models.selector()];
  const steps = Math.ceil((epochs * course.lessons.length) / GROUPS_A_STEP);
  const start = from ?? (await student.start(course.job, at(at(course.lessons, 0).texts, 0).features.length));
  const losses: number[] = [];
  return distil({ student, selector }, { ...course, steps }, startingFrom(start), {
    report({ checkpoint: { step }, loss }) {
      if (losses.push(loss) === STEPS_A_LINE)
        console.error(`step ${step} of ${steps}: loss ${mean(losses.splice(0)).toFixed(3)}`);
    },
  });
}

export async function save(path: string, tensors: Tensors): Promise<void> {
  await writeFile(path, new Uint8Array(await writeSafetensors(tensors).arrayBuffer()));
}
