import { expect, test } from "vitest";
import { wholePassage } from "../src/core/documents.ts";
import { argmax, softmax, sum } from "../src/core/numbers.ts";
import { toAdapter } from "../src/graphs/adapter.ts";
import { SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { nodeModels } from "../src/node/models.ts";
import { startingFrom } from "../src/train/adam.ts";
import { distil } from "../src/train/distil.ts";
import { labelExample } from "../src/train/label.ts";
import { locatingLesson } from "../src/train/locating.ts";
import { passage } from "./fixtures.ts";

const models = nodeModels({ generator: SMALL_GENERATOR.id, threads: 1 });
const parts = { student: await models.student(), selector: await models.selector() };

const question = "What is the home port of the ferry?";
const texts = [
  "The ferry is blue and leaves from the east pier.",
  "The home port of the ferry is Scrabster.",
  "Bread is baked daily.",
].map((text, i) => ({ text, features: [i / 2, 1] }));
const group = { size: 3, rows: 1 };
const lesson = { question, texts, target: [0.1, 0.1, 0.8], group };

const course = (job, one, steps) => ({ job, lessons: [one], steps, rates: { network: 1e-3, features: 2e-2 } });
const untrained = async (job) => startingFrom(await parts.student.start(job, 2));

test("the evidence that gives the answer gets the highest measured gain", async () => {
  const candidates = texts.map((input, i) => ({ input, evidence: [wholePassage(passage(input.text, String(i)))] }));
  const { gains, answered } = await labelExample(await models.generator(), {
    question,
    answers: ["Scrabster"],
    candidates,
  });
  expect(Object.keys(gains)[argmax(Object.values(gains).map(([gain]) => gain))]).toBe("1:0-40");
  expect(answered).toBe(true);
});

test("a selector learns a ranking that relevance does not give, and the ONNX graph agrees with the trainer", async () => {
  const losses = [];
  const report = ({ loss }) => losses.push(loss);
  const tensors = await distil(parts, course("gain", lesson, 12), await untrained("gain"), { report });
  expect(losses[0]).toBeGreaterThan(2);
  expect(losses.at(-1)).toBeLessThan(losses[0] / 3);
  const shares = softmax(await parts.selector.gain(await toAdapter(tensors), question, texts));
  expect(sum(lesson.target.map((share, i) => share * Math.log(share / shares[i])))).toBeCloseTo(losses.at(-1), 0.5);
});

test("a locator learns where an answer stands", async () => {
  const where = locatingLesson({ question, answers: ["east pier"] }, texts, group);
  const adapter = await toAdapter(await distil(parts, course("locate", where, 20), await untrained("locate")));
  const located = await parts.selector.locate(adapter, question, texts);
  expect(argmax(located.map(({ score }) => score))).toBe(0);
  expect(texts[0].text.slice(located[0].spans[0].start, located[0].spans[0].end)).toBe("east pier");
});

test("a run that is stopped and resumed ends with the same weights", async () => {
  const [stopping, checkpoint] = [new AbortController(), await untrained("gain")];
  const task = { signal: stopping.signal, report: () => stopping.abort() };
  await expect(distil(parts, course("gain", lesson, 2), checkpoint, task)).rejects.toThrow("Stopped");
  expect(checkpoint.step).toBe(1);
  const fingerprint = async (from) =>
    (await toAdapter(await distil(parts, course("gain", lesson, 2), from))).fingerprint;
  expect(await fingerprint(structuredClone(checkpoint))).toBe(await fingerprint(await untrained("gain")));
});
