import * as fc from "fast-check";
import { expect, test } from "vitest";
import { changeIn } from "../src/answer/changes.ts";
import { claimsOf } from "../src/answer/claims.ts";
import { quotesOf } from "../src/answer/quotes.ts";
import { repair } from "../src/answer/repair.ts";
import { sourcesOf } from "../src/answer/reply.ts";
import { findRivals } from "../src/answer/rivals.ts";
import { checkClaims } from "../src/answer/support.ts";
import { wholePassage } from "../src/core/documents.ts";
import { wantsLongAnswer } from "../src/core/question-forms.ts";
import { nodeModels } from "../src/node/models.ts";
import { writeItems } from "../src/rubric/items.ts";
import { gradeOf, lengthPenalty } from "../src/rubric/reward.ts";
import { judgeAnswer } from "../src/rubric/verdicts.ts";
import { passage } from "./fixtures.ts";

const TEXT =
  "The Marigold was built in 1987 at Buckie, and was refitted in 2015. She carries 30 tonnes of cargo for the keeper at Scrabster. The crew may not smoke on deck.";
const sourceOf = (text, document = "notes.md") =>
  sourcesOf([wholePassage({ ...passage(text, document), document, start: 40 })]);
const sources = sourceOf(TEXT);
const judge = await nodeModels().judge();
const check = (text) => checkClaims(judge, claimsOf(text), "Tell me about the Marigold.", sources);

test.each([
  "The Marigold was built at Buckie in 1987.",
  "Based on the text, she carries thirty tonnes of cargo (passage 1).",
  "The crew may not smoke on deck.",
])("%s is supported, by a quote at its place", async (text) => {
  const [{ supported, citations }] = await check(text);
  expect(supported).toBe(true);
  for (const { quote, span } of citations) expect(TEXT.slice(span.start - 40, span.end - 40)).toBe(quote);
});

test.each([
  ["The Marigold was built in 1978 at Buckie.", "number"],
  ["The Marigold was built in 2015 at Buckie.", "number"],
  ["The Marigold was built in 1987 at Aberdeen.", "name"],
  ["She carries 30 kilograms of cargo.", "unit"],
  ["The Marigold was not built in 1987.", "negation"],
  ["The crew may smoke on deck.", "negation"],
  ["The cook bakes bread for the passengers every morning.", undefined],
])("%s is caught", async (text, change) => {
  const [claim] = await check(text);
  expect([claim.supported, claim.change, claim.citations]).toEqual([false, change, []]);
});

test("no sentence differs from itself, and any other number in it is a change", async () => {
  const words = fc.constantFrom(
    "the pump",
    "Ann Lee",
    "is not",
    "serviced",
    "at Wick",
    "every spring",
    "never",
    "costs",
  );
  const property = fc.property(fc.array(words, { minLength: 2 }), fc.nat(9999), fc.nat(9999), (parts, a, b) => {
    const said = (number) => `The ${parts.join(" ")} after ${number} hours.`;
    expect(changeIn(said(a), [said(a)], said(a))).toBeUndefined();
    expect(changeIn(said(b), [said(a)], said(a))).toBe(a === b ? undefined : "number");
  });
  await fc.assert(property);
});

test("a draft's false sentence gives way to its quote, an invented one goes, and a repeat is said once", async () => {
  const draft =
    "She carries 30 tonnes of cargo. It was built in 1978 at Buckie. Owls nest in her funnel. She carries 30 tonnes of cargo.";
  const { sentences, removed } = repair(await check(draft), []);
  expect(sentences.map(({ text }) => text)).toEqual([
    "She carries 30 tonnes of cargo.",
    TEXT.slice(0, TEXT.indexOf(" She")),
  ]);
  expect(removed).toEqual(["It was built in 1978 at Buckie.", "Owls nest in her funnel."]);
});

test("another document disagrees if it gives the same thing another value, and not if it speaks of another thing", () => {
  const own = sourceOf("The rent for the cottage is 900 pounds a month.");
  const rivalsIn = (text) =>
    findRivals("What is the rent for the cottage?", quotesOf(own[0])[0].citation, own, sourceOf(text, "b.md"));
  expect(rivalsIn("The rent for the cottage is 950 pounds a month.").map(({ document }) => document)).toEqual([
    "notes.md",
    "b.md",
  ]);
  expect(rivalsIn("The rent for the barn is 950 pounds a month.")).toEqual([]);
  expect(rivalsIn("Rent for the cottage is 900 pounds a month, paid on the 5th.")).toEqual([]);
});

test.each([
  ["Why was the boat refitted?", true],
  ["How do I change the oil?", true],
  ["What is the difference between the boats?", true],
  ["How many boats are there?", false],
  ["Who built the Marigold?", false],
])("%s wants a long answer: %s", (question, expected) => expect(wantsLongAnswer(question)).toBe(expected));

test.each([
  ["The passages do not mention her crew.", []],
  ["Passage 2 gives her length, but it does not provide her weight.", []],
  ["According to the passages, she does not provide meals.", ["She does not provide meals."]],
  ["1. However, passage 2 suggests that she is slow (passage 2).", ["She is slow."]],
])("the claims of %s are %j", (text, claims) => expect(claimsOf(text)).toEqual(claims));

const question = "When was the Marigold built?";
const reference = "The Marigold was built in 1987 at Buckie.";
const rubricOf = (items) => ({ question, reference, sources, items });
const rewardOf = async (answer, variant = "buckets") =>
  gradeOf(
    await judgeAnswer(
      judge,
      rubricOf(writeItems(question, reference, { phrases: ["1987"], asides: [] }, variant)),
      answer,
    ),
    answer,
    reference,
  ).reward;

test("the reward prefers a right answer to a repeated, a wrong and an empty one, where a checklist cannot", async () => {
  const wrong = "The Marigold was built in 1978 at Buckie.";
  const rewards = [];
  for (const answer of [reference, `${reference} ${reference}`, wrong, ""]) rewards.push(await rewardOf(answer));
  expect([rewards[0], rewards[3]]).toEqual([expect.closeTo(1), 0]);
  expect(new Set(rewards).size).toBe(4);
  expect(rewards).toEqual(rewards.toSorted((a, b) => b - a));
  expect(await rewardOf(wrong, "checklist")).toBe(await rewardOf(reference, "checklist"));
});

test.each([
  ['Mentions "Buckie"', true],
  ["Never says Buckie", false],
  ["At most 5 words", false],
  ["Has at least 1 sentence", true],
  ["States that the Marigold was built at Buckie", true],
  ["The Marigold carries cargo", false],
])("the item %s is met: %s", async (text, met) => {
  expect(await judgeAnswer(judge, rubricOf([{ text }]), reference)).toMatchObject([{ met }]);
});

test("the length penalty starts at nothing, never falls, and is capped", async () => {
  const ratio = fc.double({ min: 0, max: 50, noNaN: true });
  await fc.assert(fc.property(ratio, ratio, (a, b) => lengthPenalty(Math.min(a, b)) <= lengthPenalty(Math.max(a, b))));
  expect([1.2, 3, 50].map(lengthPenalty)).toEqual([0, 0.02, 0.1]);
});
