import type { RunKind } from "../collection/learned.ts";
import { GainfulError } from "../core/errors.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import type { Engine } from "../engine/engine.ts";

/** What every run that can be paused has. */
export interface Timed {
  spentMs: number;
  budgetMs: number;
  documents: string[];
}

const SAVE_INTERVAL_MS = 10_000;

/** Runs a job that trains. A collection has one at a time, across tabs and processes. */
export async function runAlone<Result>(engine: Engine, minutes: number | undefined, job: () => Promise<Result>) {
  if (!engine.list().length) throw new GainfulError("empty", "There are no documents yet. Add some first.");
  if (minutes !== undefined && !(minutes > 0)) throw new GainfulError("usage", "The time budget must be above 0.");
  return engine.collection.store.exclusively("training", job, () => {
    throw new GainfulError("busy", "This collection is being tuned or aligned already. Pause that first.");
  });
}

/** Counts a run's time, and saves the run now and then. */
export class Clock<Run extends Timed> {
  private readonly engine: Engine;
  private readonly kind: RunKind;
  private readonly run: Run;
  private readonly task: Task<Run>;
  private since = performance.now();
  private saved = performance.now();

  constructor(engine: Engine, kind: RunKind, run: Run, task: Task<Run>) {
    this.engine = engine;
    this.kind = kind;
    this.run = run;
    this.task = task;
    run.documents = engine.list().map(({ name }) => name);
  }

  /** A run that names a document which has gone would keep its text, so it is not saved. */
  async save(): Promise<void> {
    const { collection } = this.engine;
    if (await collection.holds(this.run.documents)) await collection.learned.saveRun(this.kind, this.run);
    this.saved = performance.now();
  }

  /** Reports the run, and gives the share of its budget that is spent. Time spent waiting on the report is not counted. */
  async tick(): Promise<number> {
    const { run } = this;
    run.spentMs += performance.now() - this.since;
    if (performance.now() - this.saved > SAVE_INTERVAL_MS) await this.save();
    await this.task.report?.(run);
    this.since = performance.now();
    throwIfAborted(this.task);
    return run.spentMs / run.budgetMs;
  }
}
