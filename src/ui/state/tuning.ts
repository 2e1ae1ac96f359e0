import type { TuneProgress, TuneResult } from "../../tune/tune.ts";
import { download } from "../download.ts";
import { pausableRun } from "./runs.ts";

const { state, show, start, pause } = pausableRun<TuneProgress, TuneResult>();

export { pause as pauseTuning, state as tuning };

/** Without `minutes`, a paused run goes on with the time that it has left. */
export function startTuning(minutes?: number): Promise<void> {
  return start((api, task) => api.tune({ minutes }, task));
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
