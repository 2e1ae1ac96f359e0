import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { readingGroups } from "../src/browser/reading-groups.ts";
import { Reporter } from "../src/browser/reporter.ts";
import { coalesced } from "../src/core/task.ts";
import "./fixtures.ts";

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

test("only small plain files of different names are read together, and the order is kept", async () => {
  const name = fc.constantFrom("a.txt", "b.md", "c.csv", "d.pdf", "e.docx", "f.zip");
  const file = fc.record({ name, content: fc.record({ size: fc.constantFrom(10, 10, 1e6) }) });
  await fc.assert(
    fc.property(fc.array(file), (files) => {
      const groups = readingGroups(files);
      expect(groups.flat()).toEqual(files);
      for (const group of groups.filter(({ length }) => length > 1)) {
        const names = group.filter(({ name, content }) => name < "d" && content.size === 10).map(({ name }) => name);
        expect(new Set(names).size).toBe(group.length);
      }
    }),
  );
  const notes = Array.from({ length: 20 }, (_, i) => ({ name: `${i}.md`, content: { size: 10 } }));
  expect(readingGroups(notes).map(({ length }) => length)).toEqual([8, 8, 4]);
});
