import type { AlignOptions, AlignProgress, AlignResult } from "../../align/run.ts";
import { download } from "../download.ts";
import { pausableRun } from "./runs.ts";

const { state, show, start, pause } = pausableRun<AlignProgress, AlignResult>();

export { pause as pauseAligning, state as aligning };

/** Without `minutes`, a paused run goes on with the time that it has left. */
export function startAligning(options: AlignOptions = {}): Promise<void> {
  return start((api, task) => api.align(options, task));
}

export function switchAdapter(on: boolean): Promise<void> {
  return show((api) => api.switchAdapter(on));
}

export function resetAdapter(): Promise<void> {
  return show((api) => api.resetAdapter());
}

export function exportAdapter(): Promise<void> {
  return show(async (api) => download("adapter.zip", await api.exportAdapter()));
}

export function importAdapter(file: File): Promise<void> {
  return show((api) => api.importAdapter(file));
}
