import { expect, test } from "vitest";
import { exactMatch, holdsAnswer, tokenF1 } from "../src/core/scoring.ts";
import { bootstrapInterval } from "../src/evaluate/bootstrap.ts";
import { evaluate } from "../src/evaluate/evaluate.ts";
import { parseKnownQuestions, parseQuestions } from "../src/evaluate/questions.ts";

const bytes = (text) => new TextEncoder().encode(text);

test("metrics follow SQuAD's normalisation", () => {
  expect(holdsAnswer("It is the U.S. Navy!", ["US navy"])).toBe(true);
  expect(exactMatch("It is the U.S. Navy!", ["US navy"])).toBe(false);
  expect(exactMatch("The Beatles.", ["Stones", "beatles"])).toBe(true);
  expect(tokenF1("red red bus", ["a red lorry", "green"])).toBeCloseTo(0.4);
  expect(tokenF1("", ["the"])).toBe(0);
});

test("the interval for a fair coin is two standard errors wide on each side", () => {
  const flips = Array.from({ length: 400 }, (_, i) => i % 2);
  expect(bootstrapInterval(flips)).toEqual([expect.closeTo(0.451, 2), expect.closeTo(0.549, 2)]);
});

test("margins are paired against relevance, and answers never reach the engine", async () => {
  const seen = [];
  const ask = async (question, options) => {
    seen.push([question, options]);
    return { answer: options.select === "gain" ? "Oslo" : "Oslo fjord", source: "documents", ms: 1 };
  };
  const [gain] = await evaluate({ ask }, [{ _id: "1", question: "Where?", answers: ["Oslo"] }], ["gain", "relevance"]);
  expect(gain).toMatchObject({ avg: 100, margin: { over: "relevance", avg: expect.closeTo(100 / 6) } });
  expect(JSON.stringify(seen)).not.toContain("Oslo");
});

test.each([
  ["q.jsonl", '{"_id": 7, "question": "Who, then?", "answers": ["Me"]}\n\n'],
  ["q.csv", 'id,question,answer\n7,"Who, then?",Me\n'],
  ["Q.CSV", "\uFEFFMy questions;;\r\n;;\r\nID; Question ;Answers\r\n7;Who, then?;Me\r\n;;\r\n"],
  ["q.tsv", "_id\tquestion\tanswers\n7\tWho, then?\tMe"],
])("%s gives the same question", (name, text) => {
  expect(parseKnownQuestions(name, bytes(text))).toEqual([{ _id: "7", question: "Who, then?", answers: ["Me"] }]);
  expect(parseQuestions(name, bytes(text))).toEqual([{ _id: "7", question: "Who, then?" }]);
});

test("a plain list is numbered, and one column keeps its commas", () => {
  const expected = [
    { _id: "1", question: "Who, then?" },
    { _id: "2", question: "Why?" },
  ];
  expect(parseQuestions("q.txt", bytes("Who, then?\n\nWhy?\n"))).toEqual(expected);
  expect(parseQuestions("q.csv", bytes("question\nWho, then?\nWhy?\n"))).toEqual(expected);
});

test.each([
  ["q.csv", "a,b\n1,2", 'no column headed "question"'],
  ["q.csv", "question,answer\nWho, then?,Me", "more cells than the header"],
  ["q.jsonl", '{"question": "Why?"}', 'no usable "answers"'],
  ["q.jsonl", '{"query": "Why?"}', 'Line 1 has no usable "question"'],
])("a bad %s names its cause", (name, text, cause) => {
  expect(() => parseKnownQuestions(name, bytes(text))).toThrow(cause);
});
