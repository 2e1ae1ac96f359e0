import { GainfulError } from "../core/errors.ts";
import type { Task } from "../core/task.ts";
import type { Known } from "../engine/learned.ts";
import { type EvaluateOptions, type Method, type Outcome, outcomes } from "../evaluate/outcomes.ts";
import type { KnownQuestion } from "../evaluate/questions.ts";
import { writeSafetensors } from "../graphs/safetensors.ts";
import { type TuneOptions, type TuneProgress, type TuneResult, tune } from "../tune/tune.ts";
import { surviving } from "./ladder.ts";
import type { Session } from "./session.ts";

export function labCalls(session: Session) {
  const learned = () => session.engine.collection.learned;
  return {
    /** Keeps answers that the user says are right, for tuning. */
    confirm: (known: Known[]) => session.changing(learned().confirm(known)),
    async readQuestions(file: File): Promise<KnownQuestion[]> {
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
    tune(options: TuneOptions, task: Task<TuneProgress>): Promise<TuneResult> {
      const { engine, models } = session;
      const report = async (progress: TuneProgress) => {
        await task.report?.(progress);
        await session.givingWay();
      };
      const run = async () => {
        await Promise.all([engine.embed(), engine.models.generator()]);
        return tune(engine, options, { signal: task.signal, report });
      };
      return navigator.locks.request(`${session.name}/tuning`, { ifAvailable: true }, async (lock) => {
        if (!lock) throw new GainfulError("usage", "Another tab is tuning this collection. Pause it there first.");
        return session.changing(surviving(run).finally(() => models.trainer.stop()));
      });
    },
    resetSelector: () => session.changing(learned().reset()),
    exportSelector: async () => writeSafetensors((await session.engine.adapterFor({}))!.tensors),
    async importSelector(file: Blob) {
      const { parseAdapter } = await import("../tune/exchange.ts");
      await session.changing(learned().adopt(await parseAdapter(file, await session.engine.models.adapter("gain"))));
    },
  };
}
