import { type Command, InvalidArgumentError } from "commander";
import type { AskOptions } from "../engine/engine.ts";
import { SELECTIONS, type Selection } from "../engine/selection.ts";
import { evaluate, type MethodScore } from "../evaluate/evaluate.ts";
import { parseKnownQuestions } from "../evaluate/questions.ts";
import { answering, type CommonOptions, command, count, embedded, openEngine, readQuestions } from "./options.ts";
import { print, status } from "./output.ts";

type Options = CommonOptions & Omit<AskOptions, "select"> & { questions: string; select: Selection[]; limit?: number };

function selections(text: string): Selection[] {
  return [...new Set(text.split(",").map((name) => name.trim()))].map((name) => {
    const known = SELECTIONS.find((selection) => selection === name);
    if (!known) throw new InvalidArgumentError(`Choose among ${SELECTIONS.join(", ")}.`);
    return known;
  });
}

function readable({ select, avg, containment, em, f1, margin }: MethodScore): string {
  const figures = Object.entries({ Avg: avg, containment, EM: em, F1: f1 }).map(
    ([name, x]) => `${name} ${x.toFixed(1)}`,
  );
  const signed = (x: number) => `${x < 0 ? "" : "+"}${x.toFixed(1)}`;
  const versus = margin
    ? [`${signed(margin.avg)} over ${margin.over} (95%: ${margin.interval.map(signed).join(" to ")})`]
    : [];
  return [select.padEnd(9), ...figures, ...versus].join("  ");
}

async function run({ select, ...options }: Options): Promise<void> {
  const questions = (await readQuestions(options.questions, parseKnownQuestions)).slice(0, options.limit);
  const engine = await embedded(await openEngine(options));
  const report = (done: number) => status("Answering", `${done} of ${questions.length}`);
  for (const row of await evaluate(engine, questions, select, options, { report }))
    print(options.json, row, readable(row));
}

export function evaluatingCommand(program: Command): void {
  answering(command(program, "eval", "score ways of choosing evidence on questions with known answers"))
    .requiredOption("--questions <file>", "JSON Lines or CSV, with answers")
    .option("--select <methods>", "the methods, with commas between", selections, ["relevance", "gain"])
    .option("--limit <n>", "use only the first questions", count)
    .action(run);
}
