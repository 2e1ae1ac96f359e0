/** What `tune` and `align` share. */
import { InvalidArgumentError, Option } from "commander";
import type { RunKind } from "../collection/learned.ts";
import { hasCode } from "../core/errors.ts";
import type { Engine } from "../engine/engine.ts";
import { warn } from "./output.ts";

const INTERRUPTED = 130;

export function minutes(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 10_000))
    throw new InvalidArgumentError("Give a number above 0, up to 10000.");
  return Number(text);
}

/** Makes options that cannot be given with any other of `names`. */
export function exclusive(...names: string[]) {
  return (flags: string, description: string) => {
    const option = new Option(flags, description);
    return option.conflicts(names.filter((name) => name !== option.name()));
  };
}

/** Runs a job that Ctrl-C pauses. */
export async function pausable(
  engine: Engine,
  kind: RunKind,
  job: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  if (await engine.collection.learned.run(kind))
    warn("An earlier run was paused or cut short. It goes on from where it was saved.");
  const pause = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => pause.abort());
  try {
    await job(pause.signal);
  } catch (error) {
    if (!hasCode(error, "aborted")) throw error;
    warn("Paused. Run the command again to go on, or with --reset to give it up.");
    process.exitCode = INTERRUPTED;
  }
}
