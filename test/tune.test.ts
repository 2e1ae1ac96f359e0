import { expect, test } from "vitest";
import { seeded } from "../src/core/random.ts";
import { SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { open } from "../src/node/open.ts";
import { isUsable, seedsOf } from "../src/train/questions.ts";
import { tune } from "../src/tune/tune.ts";
import { passage, sampleFiles, scratch } from "./fixtures.ts";

test("a seed is a name, a figure or an ending, and a question that gives it away is dropped", () => {
  const text =
    "The pump is serviced by Norrell Slate each spring. Its filter lasts 400 hours or so. A blocked filter is caused by silt.";
  const seeds = seedsOf(passage(text, "p", "Pump"), seeded(1));
  expect(seeds.map(({ answer }) => answer)).toEqual(expect.arrayContaining(["400 hours", "caused by silt"]));
  const seed = seeds.find(({ answer }) => answer === "caused by silt");
  const questions = [
    "What causes a blocked filter?",
    "Is a blocked filter caused by silt?",
    "What is the capital of Peru?",
    "A blocked filter",
  ];
  expect(questions.map((question) => isUsable(question, seed))).toEqual([true, false, false, false]);
});

test("a run pauses, goes on in another process, holds questions out, and keeps to the rule for adopting", async () => {
  const options = { store: scratch(), generator: SMALL_GENERATOR.id, threads: 1 };
  const first = await open(options);
  await first.add(sampleFiles().filter(({ name }) => name === "partners.md"));
  await first.embed();
  const pausing = new AbortController();
  const pause = { signal: pausing.signal, report: ({ questions }) => questions === 2 && pausing.abort() };
  await expect(tune(first, { minutes: 20 }, pause)).rejects.toMatchObject({ code: "aborted" });

  const second = await open(options);
  const [seen, runs] = [[], []];
  const report = (progress) => seen.push({ ...progress });
  runs.push(await tune(second, {}, { report }));
  expect(seen[0]).toMatchObject({ questions: 2, budgetMs: 20 * 60_000 });
  expect([...new Set(seen.map(({ stage }) => stage))]).toEqual(["labelling", "training", "checking"]);
  const [{ adopted, before, after, checked, losses }] = runs;
  expect([checked, losses.length].map(Math.sign)).toEqual([1, 1]);
  expect(!adopted || after > before).toBe(true);
  expect(!!(await second.collection.learned.selector())).toBe(adopted);
  expect(await second.collection.learned.run("tuning")).toBeUndefined();

  // Everything was stored, so a generator that could not be run is no loss.
  await second.collection.learned.reset();
  const generator = await second.models.generator();
  for (const call of ["drafts", "branches"]) generator[call] = () => Promise.reject(new Error("Paid for twice"));
  expect(await tune(second, { minutes: 20 })).toEqual(runs[0]);
});
