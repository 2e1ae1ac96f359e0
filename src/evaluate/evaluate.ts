import type { Task } from "../core/task.ts";
import type { Engine } from "../engine/engine.ts";
import { type EvaluateOptions, type Method, type Outcome, outcomes } from "./outcomes.ts";
import type { KnownQuestion } from "./questions.ts";
import { type MethodScore, summarise } from "./summary.ts";

/** Each question's outcome. Reports how many are done. */
export async function evaluateEach(
  engine: Engine,
  questions: KnownQuestion[],
  methods: Method[],
  options: EvaluateOptions = {},
  task: Task<number> = {},
): Promise<Outcome[]> {
  const done: Outcome[] = [];
  for await (const outcome of outcomes(engine, questions, methods, options, { signal: task.signal })) {
    done.push(outcome);
    await task.report?.(done.length);
  }
  return done;
}

/** Each method's scores over the questions. */
export async function evaluate(...call: Parameters<typeof evaluateEach>): Promise<MethodScore[]> {
  return summarise(await evaluateEach(...call));
}
