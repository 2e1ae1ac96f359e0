import { signal } from "@preact/signals";
import type { Host } from "../../browser/host.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import type { Task } from "../../core/task.ts";
import { engine } from "./engine.ts";

interface RunState<Progress, Result> {
  running?: boolean;
  progress?: Progress;
  result?: Result;
  error?: string;
}

/** What a section of the Lab knows of a job that can be paused. */
export function pausableRun<Progress, Result>() {
  const state = signal<RunState<Progress, Result>>({});
  let run = new AbortController();
  /** Runs a job whose outcome replaces whatever the section showed before. */
  const show = async (job: (api: Host) => Promise<Result> | Promise<void>) => {
    try {
      state.value = { result: (await job((await engine()).api)) ?? undefined };
    } catch (error) {
      state.value = hasCode(error, "aborted") ? {} : { error: messageOf(error) };
    }
  };
  return {
    state,
    show,
    start(job: (api: Host, task: Task<Progress>) => Promise<Result>) {
      run = new AbortController();
      state.value = { running: true };
      const report = (progress: Progress) => void (state.value = { running: true, progress });
      return show((api) => job(api, { signal: run.signal, report }));
    },
    pause: () => run.abort(),
  };
}
