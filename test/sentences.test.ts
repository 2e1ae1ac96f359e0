import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LONGEST_SENTENCE, sentences } from "../src/core/sentences.ts";

const split = (text: string) => sentences(text).map(({ start, end }) => text.slice(start, end));
const bare = (text: string) => text.replace(/\s/g, "");

const piece = fc.oneof(
  fc.constantFrom(
    "Dr. ",
    "The end. ",
    "word ",
    "\n",
    "  ",
    "3.5",
    "Why? ",
    "終わり。",
    "😀".repeat(400),
    "x".repeat(701),
  ),
  fc.string({ unit: "grapheme" }),
);
const anyText = fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join(""));

test("sentences cover the asked stretch in order, trimmed and bounded, with whole characters", async () => {
  const property = fc.property(anyText, anyText, anyText, (before, inner, after) => {
    const text = before + inner + after;
    const spans = sentences(text, { start: before.length, end: before.length + inner.length });
    let reached = before.length;
    for (const { start, end } of spans) {
      expect(start).toBeGreaterThanOrEqual(reached);
      expect(end - start).toBeLessThanOrEqual(LONGEST_SENTENCE);
      expect(text.slice(start, end)).toMatch(/^\S(?:.*\S)?$/s);
      expect(text.slice(start, end)).not.toMatch(/\p{Cs}/u);
      reached = end;
    }
    expect(bare(spans.map(({ start, end }) => text.slice(start, end)).join(""))).toBe(bare(inner));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([
  [["Dr. Okafor met Mrs. Lund.", "They left."]],
  [["J. R. Smith paid $3.50, e.g. In coins.", "Was it enough?", "Yes!"]],
  [["1. Open the valve.", "Wait."]],
  [["“Stop.”", "He stopped."]],
])("splits %j", (expected) => {
  expect(split(expected.join(" "))).toEqual(expected);
});

test("a line break ends a sentence, even after an abbreviation", () => {
  expect(split("Opening hours\nAsk the Dr.\nClosed on Sunday")).toEqual([
    "Opening hours",
    "Ask the Dr.",
    "Closed on Sunday",
  ]);
});

test("text that runs on is cut between words", () => {
  const found = split("lantern ".repeat(200));
  expect(found).toHaveLength(3);
  expect(new Set(found.flatMap((sentence) => sentence.split(" ")))).toEqual(new Set(["lantern"]));
});

test("a contract's clauses are sentences with their headings, and one that runs on is cut at a comma", () => {
  const clauses = [
    "Either may end it if (i) rent is late.",
    "(b) Notice of Exit. (i) It is written.",
    "15.3 Law. It is Scots.",
  ];
  expect(split(clauses.join(" "))).toEqual(clauses);
  expect(split(`${"the tenant pays, ".repeat(50)}and leaves.`)[0]).toMatch(/pays,$/);
});
