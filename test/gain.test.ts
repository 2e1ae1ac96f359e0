import fc from "fast-check";
import { expect, test } from "vitest";
import { evidenceText, titled } from "../src/core/documents.ts";
import { seeded } from "../src/core/random.ts";
import { proposeEvidence } from "../src/gain/candidates.ts";
import { Coverage } from "../src/gain/coverage.ts";
import { pseudoPassage } from "../src/gain/pseudo-passage.ts";
import { contrastivePerplexity, gainOf, perplexityMeter } from "../src/gain/signal.ts";
import { buildPostings } from "../src/search/keywords.ts";
import { SearchIndex } from "../src/search/search-index.ts";
import { drawGroup } from "../src/train/batch.ts";
import { isTeachable, targetFor } from "../src/train/label.ts";
import { passage } from "./fixtures.ts";

const logs = (...probabilities) => Float32Array.from(probabilities, Math.log);

test("the contrast is taken before the softmax, over the whole vocabulary", () => {
  // With alpha 1 the mixed weights are p² / q: 1, 0.25 and 0.125.
  const [seen, blind] = [logs(0.5, 0.25, 0.25), logs(0.25, 0.25, 0.5)];
  expect(contrastivePerplexity([seen], [blind], [0], 1)).toBeCloseTo(1.375, 5);
  expect(contrastivePerplexity([seen, seen], [blind, blind], [0, 1], 0)).toBeCloseTo(Math.sqrt(8), 5);
  expect(gainOf(1)).toBeCloseTo(-Math.LN2);
});

test("shifting either set of logits changes nothing", () => {
  const row = fc.float32Array({ minLength: 5, maxLength: 5, min: -8, max: 8, noNaN: true });
  fc.assert(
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
    async logits(tokens, count) {
      calls.push(tokens);
      return Array.from({ length: count }, () => logs(0.1, 0.5, 0.4));
    },
  };
  const meter = await perplexityMeter(decoder, [7], [[0], [1, 1]], 0.5);
  expect([await meter([8]), await meter([9])]).toEqual([expect.closeTo(2), expect.closeTo(2)]);
  expect(calls).toEqual([[7], [7, 1], [8], [8, 1], [9], [9, 1]]);
});

test("a second hop follows a name into an untitled passage that retrieval missed", () => {
  const passages = [
    passage("The roof was repaired in May. The repair was done by Norrell Slate.", "roof"),
    passage("Invoices are paid monthly. Norrell Slate has its yard in Bangor.", "firm"),
    passage("The garden is watered daily.", "garden"),
  ];
  const index = new SearchIndex([{ passages, postings: buildPostings(passages.map(titled)), vectors: [] }]);
  const proposals = proposeEvidence(new Coverage("Where is the firm that did the roof repair?", index), [passages[0]]);
  const bridges = proposals.filter(({ kind }) => kind === "bridge");
  expect(bridges.map(({ evidence }) => evidence.map((excerpt) => evidenceText([excerpt])))).toContainEqual([
    "The repair was done by Norrell Slate.",
    "Norrell Slate has its yard in Bangor.",
  ]);
});

test("a pair is offered only when the question names both its subjects", () => {
  const passages = [
    passage("It opened in 1932.", "a", "Marlow Bridge"),
    passage("It opened in 1961.", "b", "Tay Tunnel"),
  ];
  const index = new SearchIndex([{ passages, postings: buildPostings(passages.map(titled)), vectors: [] }]);
  const pair = (question) =>
    proposeEvidence(new Coverage(question, index), passages).find(({ kind }) => kind === "pair");
  expect(pair("Which is older, Marlow Bridge or the Tay Tunnel?").stray).toBe(false);
  expect(pair("When did Marlow Bridge open?").stray).toBe(true);
});

test("a pseudo-passage drops its unfinished sentence, and is nothing when the model does not know", () => {
  expect(pseudoPassage("Paris is in France. It lies on the")).toMatchObject({
    text: "Paris is in France.",
    document: "",
  });
  expect(pseudoPassage("I do not know.")).toBeUndefined();
});

test("measured gains shape the target only when the best of them led to a right answer", () => {
  const evidence = ["Oslo is cold", "It is Oslo", "It is Rome"].map((text) => ({ key: text, text }));
  const example = { answers: ["Oslo"], evidence };
  const gains = { "Oslo is cold": -1 - Math.log(3), "It is Oslo": -1 };
  expect(targetFor(example, { answered: false, gains })).toEqual([0.5, 0.5, 0]);
  expect(targetFor(example, { answered: true, gains })).toEqual([expect.closeTo(0.325), expect.closeTo(0.675), 0]);
  expect([["Oslo"], ["Lima"], ["no"]].map((answers) => isTeachable({ answers, evidence }))).toEqual([
    true,
    false,
    false,
  ]);
});

test("in drawn groups, every candidate has the same expected weight", () => {
  const target = Array.from({ length: 20 }, (_, i) => ({ 3: 0.7, 15: 0.3 })[i] ?? 0);
  const [random, totals] = [seeded(1), target.map(() => 0)];
  for (let draw = 0; draw < 4000; draw++) {
    const group = drawGroup(target, random);
    expect(group[0].index).toBe(3);
    for (const { index, weight } of group) totals[index] += weight / 4000;
  }
  for (const total of totals) expect(Math.abs(total - 1)).toBeLessThan(0.12);
});
