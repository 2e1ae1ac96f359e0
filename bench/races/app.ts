import { median } from "../../src/core/numbers.ts";
import { peakMegabytes, timeAdding, timeQuestion } from "../page.ts";
import { milliseconds, type Race } from "./track.ts";

const QUESTIONS = 10;

/** The main page as a person uses it. It has no peer. */
export const app: Race = async function* ({ browser, passages, questions, scaled }) {
  const { host, page } = await browser();
  await page.goto(host.app);
  const ready = () => page.getByText("Ready offline", { exact: true }).waitFor();
  await ready();
  const lines = passages.map((row) => JSON.stringify(row));
  yield { name: "app-index", ours: await timeAdding(page, "passages.jsonl", lines), unit: "passages/s" };
  const timings = [];
  for (const { question } of questions.slice(0, scaled(QUESTIONS))) timings.push(await timeQuestion(page, question));
  for (const name of ["firstWord", "toggle"] as const) {
    const times = timings.map((timing) => timing[name]);
    yield { name: `app-${name}`, ours: median(times), unit: "ms", slowest: Math.max(...times) };
  }
  yield { name: "app-memory", ours: await peakMegabytes(page), unit: "MB" };
  yield { name: "app-reload", ours: await milliseconds(() => page.reload().then(ready)), unit: "ms" };
};
