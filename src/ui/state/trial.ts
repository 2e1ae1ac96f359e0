import { computed, signal } from "@preact/signals";
import { hasCode, messageOf } from "../../core/errors.ts";
import type { Method, Outcome } from "../../evaluate/outcomes.ts";
import type { KnownQuestion } from "../../evaluate/questions.ts";
import { summarise, toCsv } from "../../evaluate/summary.ts";
import { download } from "../download.ts";
import { engine } from "./engine.ts";

/** How many of each question's most relevant passages have their gain measured. */
const MEASURED = 3;

export const questions = signal<{ file: string; rows: KnownQuestion[] } | undefined>(undefined);
export const methods = signal<Method[]>(["relevance", "gain"]);
export const measures = signal(true);
export const outcomes = signal<Outcome[]>([]);
export const scores = computed(() => summarise(outcomes.value));
export const isRunning = signal(false);
export const problem = signal("");

let run = new AbortController();

export function stopTrial(): void {
  run.abort();
}

/** What is on screen quotes the documents, and was made with the settings as they were. */
export function clearTrial(): void {
  stopTrial();
  outcomes.value = [];
}

/** A file that cannot be read leaves the earlier questions in place. */
export async function openQuestions(file: File): Promise<void> {
  try {
    const rows = await (await engine()).api.readQuestions(file);
    clearTrial();
    questions.value = { file: file.name, rows };
    problem.value = "";
  } catch (error) {
    problem.value = `${file.name}: ${messageOf(error)}`;
  }
}

/** Always from the first question: answers that are stored come back at once. */
export async function runTrial(): Promise<void> {
  run = new AbortController();
  const { signal } = run;
  isRunning.value = true;
  problem.value = "";
  const report = ([place, outcome]: [number, Outcome]) => {
    if (!signal.aborted) outcomes.value = [...outcomes.value.slice(0, place), outcome];
  };
  try {
    const options = { decline: false, measure: measures.value ? MEASURED : 0 };
    await (await engine()).api.evaluate(questions.value?.rows ?? [], methods.value, options, { signal, report });
  } catch (error) {
    if (!hasCode(error, "aborted")) problem.value = messageOf(error);
  }
  isRunning.value = false;
}

/** The open questions become answers that tuning learns from. */
export async function keepForTuning(): Promise<void> {
  const answered = questions.value?.rows.filter(({ answers }) => answers.length) ?? [];
  await (await engine()).api.confirm(answered).catch((error: unknown) => (problem.value = messageOf(error)));
}

export function exportTrial(): void {
  download("gainful-lab.csv", new Blob([toCsv(outcomes.value)], { type: "text/csv" }));
}
