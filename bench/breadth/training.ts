/** Steps a second of tuning and of alignment, from very short runs in Node: `node bench/breadth/training.ts DATA`. */
import { join } from "node:path";
import { hasCode } from "../../src/core/errors.ts";
import { at } from "../../src/core/lists.ts";
import type { Task } from "../../src/core/task.ts";
import { type AlignProgress, align, type TuneProgress, tune } from "../../src/index.ts";
import { realCorpus } from "../scale/corpus.ts";
import { filled } from "../scale/fixture.ts";
import { show } from "../scale/timing.ts";
import { dataFolder, WORK } from "../sets.ts";

/** The pace of each kind of step from the end of its first, which compiles the gradients. The last check is not run. */
async function paces<Progress extends { stage: string }>(
  run: (task: Task<Progress>) => Promise<unknown>,
  counters: Record<string, (progress: Progress) => number>,
): Promise<void> {
  const stopping = new AbortController();
  const ends = new Map(Object.keys(counters).map((name) => [name, [] as number[]]));
  const report = (progress: Progress) => {
    for (const [name, times] of ends) while (times.length < counters[name]!(progress)) times.push(performance.now());
    if (progress.stage === "checking") stopping.abort();
  };
  await run({ signal: stopping.signal, report }).catch((error: unknown) => {
    if (!hasCode(error, "aborted")) throw error;
  });
  for (const [name, times] of ends) {
    const steps = times.length - 1;
    if (steps < 1) throw new Error(`${name} took too few steps to be timed`);
    show({ name, steps, stepsASecond: (1000 * steps) / (at(times, -1) - at(times, 0)) });
  }
}

const corpus = await realCorpus(dataFolder(process.argv[2]));
const { engine } = await filled(corpus, join(WORK, "breadth", "training"), 200, 50);
const titles = corpus.passages.slice(0, 30).flatMap(({ title }) => title || []);
const questions = titles.map((title) => ({ question: `What is known about ${title}?` }));

await paces<TuneProgress>((task) => tune(engine, { minutes: 0.75 }, task), { tuning: ({ losses }) => losses.length });
await paces<AlignProgress>((task) => align(engine, { questions, warmSteps: 4, steps: 3 }, task), {
  "alignment, supervised": ({ warmed }) => warmed,
  "alignment, GRPO": ({ history }) => history.length,
});
