/** An `add` leaves word that it has begun, so that the next command can say if it never ended. */
import type { Store } from "../core/storage.ts";
import { warn } from "./output.ts";

const KEY = "adding";

/** A second `add` beside the first does not wait for it. */
export function whileAdding(store: Store, job: () => Promise<void>): Promise<void> {
  const marked = async () => {
    await store.put("imports", KEY, true);
    await job().finally(() => store.delete("imports", KEY));
  };
  return store.exclusively("adding", marked, job);
}

export async function reportCutAdding(store: Store): Promise<void> {
  const report = async () => {
    if (!(await store.has("imports", KEY))) return;
    warn("An earlier add was cut short. What it added is whole. Run it again for the rest.");
    await store.delete("imports", KEY);
  };
  const leave = async () => {};
  if (await store.has("imports", KEY)) await store.exclusively("adding", report, leave).catch(leave);
}
