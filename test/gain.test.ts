import * as fc from "fast-check";
import { expect, test } from "vitest";
import { wholePassage } from "../src/core/documents.ts";
import { seeded } from "../src/core/random.ts";
import { pseudoPassage } from "../src/gain/pseudo-passage.ts";
import { contrastivePerplexity, gainOf, perplexityMeter } from "../src/gain/signal.ts";
import { drawGroup } from "../src/train/batch.ts";
import { isTeachable } from "../src/train/label.ts";
import { answerSpans } from "../src/train/locating.ts";
import { gainLesson } from "../src/train/targets.ts";
import { passage } from "./fixtures.ts";

const logs = (...probabilities) => Float32Array.from(probabilities, Math.log);

test("the contrast is taken before the softmax, over the whole vocabulary", () => {
  // With alpha 1 the mixed weights are p² / q: 1, 0.25 and 0.125.
  const [seen, blind] = [logs(0.5, 0.25, 0.25), logs(0.25, 0.25, 0.5)];
  expect(contrastivePerplexity([seen], [blind], [0], 1)).toBeCloseTo(1.375, 5);
  expect(contrastivePerplexity([seen, seen], [blind, blind], [0, 1], 0)).toBeCloseTo(Math.sqrt(8), 5);
  expect(gainOf(1)).toBeCloseTo(-Math.LN2);
});

test("shifting either set of logits changes nothing", async () => {
  const row = fc.float32Array({ minLength: 5, maxLength: 5, min: -8, max: 8, noNaN: true });
  await fc.assert(
    fc.property(row, row, fc.integer({ min: -200, max: 200 }), (seen, blind, shift) => {
      const measure = (a, b) => Math.log(contrastivePerplexity([a], [b], [2], 0.5));
      expect(
        measure(
          seen.map((x) => x + shift),
          blind.map((x) => x - shift),
        ),
      ).toBeCloseTo(measure(seen, blind), 2);
    }),
  );
});

test("the pass without evidence runs once, and the best accepted answer counts", async () => {
  const calls = [];
  const decoder = {
    branches: async (reads) =>
      reads.map(({ tokens, count }) => calls.push(tokens) && Array(count).fill(logs(0.1, 0.5, 0.4))),
  };
  const meter = await perplexityMeter(decoder, [7], [[0], [1, 1]], [0.5]);
  expect(await meter([[8], [9]])).toEqual([[expect.closeTo(2)], [expect.closeTo(2)]]);
  expect(calls).toEqual([[7], [7, 1], [8], [8, 1], [9], [9, 1]]);
});

test("a pseudo-passage drops its unfinished sentence, and is nothing when the model does not know", () => {
  expect(pseudoPassage("Paris is in France. It lies on the")).toMatchObject({
    text: "Paris is in France.",
    document: "",
  });
  expect(pseudoPassage("I do not know.")).toBeUndefined();
});

test("a target follows the measured gains, and leaves out unmeasured evidence that holds the answer", () => {
  const candidates = ["Oslo is cold", "It is Oslo", "It is Rome", "Oslo again"].map((text) => ({
    evidence: [wholePassage(passage(text, text))],
    input: { text, features: [] },
  }));
  const example = { question: "Where?", answers: ["Oslo"], candidates };
  const gains = { "Oslo is cold:0-12": [-1 - Math.log(3), -1], "It is Oslo:0-10": [-1, -1], "": [-40, -40] };
  const target = (mix) => gainLesson(example, { gains }, { sharpness: 1, plain: false, ...mix }).target;
  const near = (...shares) => shares.map((share) => expect.closeTo(share));
  expect(target({ gainShare: 1 })).toEqual(near(0.25, 0.75, 0, 0));
  expect(target({ gainShare: 1, plain: true })).toEqual(near(0.5, 0.5, 0, 0));
  expect(target({ gainShare: 0.5 })).toEqual(near(0.375, 0.625, 0, 0));
  expect(["Oslo", "Lima", "no"].map((answer) => isTeachable({ ...example, answers: [answer] }))).toEqual([
    true,
    false,
    false,
  ]);
});

test("an answer is found whatever its case and punctuation, but not inside a word", () => {
  const text = "The U.S. Navy, or us-navy. Thus navy.";
  expect(answerSpans(text, ["US Navy", "U S navy", "(?"]).map(({ start, end }) => text.slice(start, end))).toEqual([
    "us-navy",
    "U.S. Navy",
    "us-navy",
  ]);
});

test("in drawn groups, every candidate has the same expected weight", () => {
  const target = Array.from({ length: 20 }, (_, i) => ({ 3: 0.7, 15: 0.3 })[i] ?? 0);
  const [random, totals] = [seeded(1), target.map(() => 0)];
  for (let draw = 0; draw < 4000; draw++) {
    const group = drawGroup(target, 8, random);
    expect(group[0].index).toBe(3);
    for (const { index, weight } of group) totals[index] += weight / 4000;
  }
  for (const total of totals) expect(Math.abs(total - 1)).toBeLessThan(0.15);
});
