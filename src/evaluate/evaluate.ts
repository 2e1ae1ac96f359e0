import { at } from "../core/lists.ts";
import { mean } from "../core/numbers.ts";
import { exactMatch, holdsAnswer, tokenF1 } from "../core/scoring.ts";
import type { Task } from "../core/task.ts";
import type { Answer } from "../engine/answer.ts";
import type { AskOptions, Engine } from "../engine/engine.ts";
import type { Selection } from "../engine/selection.ts";
import { bootstrapInterval } from "./bootstrap.ts";
import { fixedPassages, type KnownQuestion } from "./questions.ts";

/** Scores are percentages. */
export interface MethodScore {
  select: Selection;
  questions: number;
  /** An accepted answer occurs in the output: the paper's "EM". */
  containment: number;
  em: number;
  f1: number;
  /** The mean of containment and F1. */
  avg: number;
  avgInterval: [number, number];
  /** Avg above the baseline's, with a paired 95% interval. */
  margin?: { over: Selection; avg: number; interval: [number, number] };
  /** The mean time of a question. Stored results count as they are served. */
  ms: number;
}

/** A question with no accepted answers is answered rightly by not answering from the documents. */
function score({ answer, source, ms }: Answer, answers: string[]) {
  const judge = (metric: (text: string, answers: string[]) => number | boolean) =>
    100 * Number(answers.length ? metric(answer, answers) : source !== "documents");
  const [containment, f1] = [judge(holdsAnswer), judge(tokenF1)];
  return { containment, f1, em: judge(exactMatch), avg: (containment + f1) / 2, ms };
}

/**
 * Puts each question to each method, and reports how many are done. The engine never sees an answer.
 * The baseline is `relevance` if it is among the methods, and otherwise the first.
 */
export async function evaluate(
  engine: Engine,
  questions: KnownQuestion[],
  methods: Selection[],
  { fixed, ...options }: Omit<AskOptions, "select" | "within"> & { fixed?: boolean } = {},
  task: Task<number> = {},
): Promise<MethodScore[]> {
  const scores = methods.map((): ReturnType<typeof score>[] => []);
  for (const [done, row] of questions.entries()) {
    const within = fixed ? fixedPassages(row) : undefined;
    for (const [i, select] of methods.entries()) {
      const answer = await engine.ask(row.question, { ...options, select, within }, { signal: task.signal });
      at(scores, i).push(score(answer, row.answers));
    }
    await task.report?.(done + 1);
  }
  const baseline = Math.max(0, methods.indexOf("relevance"));
  return methods.map((select, i) => {
    const column = (name: keyof ReturnType<typeof score>) => at(scores, i).map((row) => row[name]);
    const differences = column("avg").map((avg, row) => avg - at(at(scores, baseline), row).avg);
    const margin = { over: at(methods, baseline), avg: mean(differences), interval: bootstrapInterval(differences) };
    return {
      select,
      questions: questions.length,
      containment: mean(column("containment")),
      em: mean(column("em")),
      f1: mean(column("f1")),
      avg: mean(column("avg")),
      avgInterval: bootstrapInterval(column("avg")),
      ...(i !== baseline && { margin }),
      ms: mean(column("ms")),
    };
  });
}
