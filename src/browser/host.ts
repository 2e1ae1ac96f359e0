import type { Task } from "../core/task.ts";
import { askingCalls } from "./host-asking.ts";
import { labCalls } from "./host-lab.ts";
import { libraryCalls } from "./host-library.ts";
import { speedCalls } from "./host-speed.ts";
import { type HostState, Session } from "./session.ts";
import type { Settings } from "./settings.ts";

/** The engine as the page drives it. `watch` and `start` come first. */
export function createHost() {
  const session = new Session();
  return {
    /** Reports the state for as long as the worker lives. */
    watch: (task: Task<HostState>) => new Promise<never>(() => session.watch(task)),
    start: (settings: Settings) => session.start(settings),
    dismissNotices: async () => session.dismissNotices(),
    /** Agrees to the downloads that are waiting, and tries again whatever failed. */
    proceed: () => session.models.proceed().then(() => session.goOn()),
    ...libraryCalls(session),
    ...askingCalls(session),
    ...labCalls(session),
    ...speedCalls(session),
  };
}

export type Host = ReturnType<typeof createHost>;
