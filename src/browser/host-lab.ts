import { align } from "../align/align.ts";
import { exportAdapter, importAdapter, switchAdapter } from "../align/exchange.ts";
import type { AlignOptions, AlignProgress } from "../align/run.ts";
import type { Known } from "../collection/learned.ts";
import type { Task } from "../core/task.ts";
import { checkLimit } from "../documents/limits.ts";
import { type EvaluateOptions, type Method, type Outcome, outcomes } from "../evaluate/outcomes.ts";
import type { KnownQuestion } from "../evaluate/questions.ts";
import { writeSafetensors } from "../graphs/safetensors.ts";
import { type TuneOptions, type TuneProgress, tune } from "../tune/tune.ts";
import { surviving } from "./ladder.ts";
import type { Session } from "./session.ts";

/** Aligning reports after every token, and the page draws its charts again each time that it hears. */
const PROGRESS_INTERVAL_MS = 500;

export function labCalls(session: Session) {
  const learned = () => session.engine.collection.learned;
  let running = 0;
  /** Runs a job that trains. It waits while questions are being answered. */
  const training = <Progress, Result>(task: Task<Progress>, job: (task: Task<Progress>) => Promise<Result>) => {
    const { engine, models } = session;
    let shown = -Infinity;
    const report = async (progress: Progress) => {
      if (performance.now() - shown > PROGRESS_INTERVAL_MS) {
        shown = performance.now();
        await task.report?.(progress);
      }
      await session.givingWay();
    };
    const run = async () => {
      await Promise.all([engine.embed(), engine.models.generator()]);
      return job({ signal: task.signal, report });
    };
    running++;
    return session.changing(surviving(run).finally(() => --running || models.trainer.stop()));
  };
  return {
    /** Keeps answers that the user says are right, for tuning. */
    confirm: (known: Known[]) => session.changing(learned().confirm(known)),
    async readQuestions(file: File): Promise<KnownQuestion[]> {
      checkLimit("bytes", file.size);
      const { parseKnownQuestions } = await import("../evaluate/questions.ts");
      return parseKnownQuestions(file.name, new Uint8Array(await file.arrayBuffer()));
    },
    /** Reports each question's outcome. They start afresh if a model changes. */
    evaluate: (
      questions: KnownQuestion[],
      methods: Method[],
      options: EvaluateOptions,
      task: Task<[number, Outcome]>,
    ) =>
      surviving(async () => {
        await session.engine.embed();
        let place = 0;
        for await (const outcome of outcomes(session.engine, questions, methods, options, { signal: task.signal })) {
          await task.report?.([place++, outcome]);
          await session.givingWay();
        }
      }),
    tune: (options: TuneOptions, task: Task<TuneProgress>) =>
      training(task, (own) => tune(session.engine, options, own)),
    align: (options: AlignOptions, task: Task<AlignProgress>) =>
      training(task, (own) => align(session.engine, options, own)),
    switchAdapter: (on: boolean) => session.changing(switchAdapter(session.engine, on)),
    resetAdapter: () => session.changing(learned().resetAligned()),
    exportAdapter: async () => (await import("../align/pack.ts")).packAdapter(await exportAdapter(session.engine)),
    async importAdapter(file: Blob) {
      const { unpackAdapter } = await import("../align/pack.ts");
      await session.changing(importAdapter(session.engine, await unpackAdapter(file)));
    },
    resetSelector: () => session.changing(learned().reset()),
    exportSelector: async () => writeSafetensors((await session.engine.adapterFor({}))!.tensors),
    async importSelector(file: Blob) {
      const { parseAdapter } = await import("../tune/exchange.ts");
      await session.changing(learned().adopt(await parseAdapter(file, await session.engine.models.adapter("gain"))));
    },
  };
}
