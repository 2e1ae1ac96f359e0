import { expect, test } from "vitest";
import { argmax, softmax, sum } from "../src/core/numbers.ts";
import { writeSafetensors } from "../src/graphs/safetensors.ts";
import { HUB, SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { loadSelector } from "../src/models/load.ts";
import { openEncoder } from "../src/models/onnx-encoder.ts";
import { nodeSessions } from "../src/models/ort-node.ts";
import { obtainModel, prepare } from "../src/models/prepare.ts";
import { selectorRecipe } from "../src/models/recipes.ts";
import { nodeModels } from "../src/node/models.ts";
import { MODEL_CACHE } from "../src/node/paths.ts";
import { diskFiles } from "../src/storage/disk-files.ts";
import { distil } from "../src/train/distil.ts";
import { openTrainer } from "../src/train/trainer.ts";
import { scratch } from "./fixtures.ts";
import { labelledLesson } from "./lessons.ts";

const { student, trunk } = await openTrainer(diskFiles(MODEL_CACHE), HUB, nodeSessions(MODEL_CACHE, 2));
const lesson = await labelledLesson(await nodeModels({ generator: SMALL_GENERATOR.id }).generator());

test("the evidence that gives the answer gets the highest measured gain", () => {
  expect(argmax(lesson.example.evidence.map(({ key }) => lesson.labels.gains[key]))).toBe(1);
  expect(lesson.labels.answered).toBe(true);
});

test("a selector learns a ranking that relevance does not give, and keeps it as ONNX", async () => {
  const [{ example }, target, losses] = [lesson, [0.1, 0.1, 0.8], []];
  const report = ({ loss }) => losses.push(loss);
  const adapter = writeSafetensors(await distil(student, trunk, [{ example, target }], { epochs: 48 }, { report }));
  expect(losses[0]).toBeGreaterThan(2);
  expect(losses.at(-1)).toBeLessThan(losses[0] / 3);

  const folder = scratch();
  const recipe = selectorRecipe("cpu", adapter);
  const source = Object.values(await obtainModel(diskFiles(MODEL_CACHE), HUB, recipe.model, {}));
  const prepared = await prepare(diskFiles(folder), source, recipe);
  const encoder = await openEncoder(prepared, nodeSessions(folder, 2));
  const selector = await loadSelector(diskFiles(folder), prepared, encoder, adapter);
  const shares = softmax(await selector.gain(example.question, example.evidence));
  expect(sum(target.map((share, i) => share * Math.log(share / shares[i])))).toBeCloseTo(losses.at(-1), 0.5);
});

test("a run that is stopped and resumed ends with the same weights", async () => {
  const [stopping, options] = [new AbortController(), { epochs: 8 }];
  let resume = { step: 0 };
  const report = ({ checkpoint }) => {
    resume = structuredClone(checkpoint);
    stopping.abort();
  };
  await expect(distil(student, trunk, [lesson], options, { signal: stopping.signal, report })).rejects.toThrow(
    "Stopped",
  );
  expect(resume.step).toBe(1);
  const bytes = async (run) => Buffer.from(await writeSafetensors(await run).arrayBuffer());
  const resumed = await bytes(distil(student, trunk, [lesson], { ...options, resume }));
  expect(resumed.equals(await bytes(distil(student, trunk, [lesson], options)))).toBe(true);
});
