import Papa from "papaparse";
import { expect, test } from "vitest";
import { bootstrapInterval } from "../src/core/bootstrap.ts";
import { exactMatch, holdsAnswer, tokenF1 } from "../src/core/scoring.ts";
import { evaluate, evaluateEach } from "../src/evaluate/evaluate.ts";
import { parseKnownQuestions, parseQuestions } from "../src/evaluate/questions.ts";
import { toCsv } from "../src/evaluate/summary.ts";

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

function engineAnswering(answerFor, seen = []) {
  const memo = { savedMs: 0 };
  const ask = async (question, options) => {
    seen.push([question, options]);
    memo.savedMs += 5000;
    const passages = [{ id: "a", title: "", text: "=SUM(A1)\nOslo" }];
    return { answer: answerFor(options.select), source: "documents", passages, context: passages, tokens: 4 };
  };
  const rank = async (...call) => seen.push(call) && { relevant: [] };
  return {
    ask,
    rank,
    imagine: (asked) => seen.push(asked),
    collection: { memo },
    models: { embedder() {}, selector() {}, generator() {} },
  };
}
const WHERE = { _id: "1", question: "Where?", answers: ["Oslo"], support: ["a", "b"] };

test("margins are paired against relevance, stored results cost what they took, and answers never reach the engine", async () => {
  const seen = [];
  const engine = engineAnswering((select) => (select === "gain" ? "Oslo" : "Oslo fjord"), seen);
  const [gain] = await evaluate(engine, [WHERE], ["gain", "relevance"]);
  expect(gain).toMatchObject({ avg: 100, recall: 50, tokens: 4, ms: expect.closeTo(5000, -3) });
  expect(gain.margin).toMatchObject({ over: "relevance", avg: expect.closeTo(100 / 6), wins: 1, losses: 0 });
  expect(JSON.stringify(seen)).not.toContain("Oslo");
});

test("the export names wins and losses, and no cell of it is a formula", async () => {
  const engine = engineAnswering((select) => ({ gain: "Oslo", relevance: "@Oslo fjord", none: "-1+1" })[select]);
  const csv = toCsv(await evaluateEach(engine, [WHERE], ["relevance", "gain", "none"]));
  const { data } = Papa.parse(csv.trim(), { header: true });
  expect(data.map(({ result }) => result)).toEqual(["baseline", "win", "loss"]);
  expect(data.flatMap(Object.values).filter((cell) => /^[=+\-@]/.test(cell))).toEqual([]);
  expect(data[2].answer).toBe("'-1+1");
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
