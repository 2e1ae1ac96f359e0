import { expect, test, vi } from "vitest";
import { Reporter } from "../src/browser/reporter.ts";
import { coalesced } from "../src/core/task.ts";

test("the page hears of the latest state, and of the documents only when they have changed", () => {
  vi.useFakeTimers();
  const heard = [];
  const reporter = new Reporter({}, (state) => heard.push(state));
  reporter.collection = { revision: 1, list: () => [{ name: "a.txt", passages: 2 }], unembedded: () => 2 };
  const show = (...steps) => {
    for (const step of steps) reporter.show({ step });
    vi.runAllTimers();
  };
  show(1, 2);
  show(3);
  reporter.collection.revision++;
  show(4);
  vi.useRealTimers();
  expect(heard.map(({ step, documents }) => [step, documents?.length])).toEqual([
    [2, 1],
    [3, undefined],
    [4, 1],
  ]);
});

test("calls during a coalesced job lead to one more run", async () => {
  let runs = 0;
  let later = [];
  const job = coalesced(async () => {
    if (runs++ === 0) later = [job(), job(), job()];
  });
  await job();
  await Promise.all(later);
  expect(runs).toBe(2);
});
