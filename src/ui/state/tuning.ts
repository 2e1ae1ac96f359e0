import { signal } from "@preact/signals";
import type { Host } from "../../browser/host.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import type { TuneProgress, TuneResult } from "../../tune/tune.ts";
import { download } from "../download.ts";
import { engine } from "./engine.ts";

interface Tuning {
  running?: boolean;
  progress?: TuneProgress;
  result?: TuneResult;
  error?: string;
}

export const tuning = signal<Tuning>({});

let run = new AbortController();

/** Runs a job whose outcome replaces whatever the section showed before. */
async function show(job: (api: Host) => Promise<TuneResult> | Promise<void>): Promise<void> {
  try {
    tuning.value = { result: (await job((await engine()).api)) ?? undefined };
  } catch (error) {
    tuning.value = hasCode(error, "aborted") ? {} : { error: messageOf(error) };
  }
}

/** Without `minutes`, a paused run goes on with the time that it has left. */
export function startTuning(minutes?: number): Promise<void> {
  run = new AbortController();
  tuning.value = { running: true };
  const report = (progress: TuneProgress) => void (tuning.value = { running: true, progress });
  return show((api) => api.tune({ minutes }, { signal: run.signal, report }));
}

export function pauseTuning(): void {
  run.abort();
}

export function resetSelector(): Promise<void> {
  return show((api) => api.resetSelector());
}

export function exportSelector(): Promise<void> {
  return show(async (api) => download("selector.safetensors", await api.exportSelector()));
}

export function importSelector(file: File): Promise<void> {
  return show((api) => api.importSelector(file));
}
