import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { settleAhead, startAhead } from "../src/ui/state/head-start.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => settleAhead("").then(() => vi.useRealTimers()));

test("work starts on a pause in typing, once for a text, and not after the question is sent", async () => {
  const seen = [];
  const type = (text, pause) => {
    startAhead(text, async () => seen.push(text));
    vi.advanceTimersByTime(pause);
  };
  type("Who built", 5000);
  type("Who built the", 200);
  type("Who built the pier", 5000);
  type("Who built the pier?", 200);
  type("Who built the pier?", 5000);
  type("When was it built?", 0);
  await settleAhead("When was it built?");
  vi.runAllTimers();
  expect(seen).toEqual(["Who built the pier", "Who built the pier?"]);
});

test("a question waits for the work on its own text, even if that fails, and stops any other", async () => {
  const [jobs, settled] = [[], vi.fn()];
  for (const text of ["Who?", "Why?"]) {
    startAhead(text, (signal) => new Promise((_, fail) => jobs.push({ signal, fail })));
    vi.runAllTimers();
  }
  const waiting = settleAhead("Why?").then(settled);
  await vi.runAllTimersAsync();
  expect(jobs.map(({ signal }) => signal.aborted)).toEqual([true, false]);
  expect(settled).not.toHaveBeenCalled();
  jobs[1].fail(new Error("lost"));
  await waiting;
});
