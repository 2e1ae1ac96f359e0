import { type Command, InvalidArgumentError } from "commander";
import { signed } from "../core/numbers.ts";
import { followsPaper } from "../engine/selection.ts";
import { evaluateEach } from "../evaluate/evaluate.ts";
import { type EvaluateOptions, METHODS, type Method } from "../evaluate/outcomes.ts";
import { parseKnownQuestions } from "../evaluate/questions.ts";
import { countProbes, type MethodScore, summarise, toCsv } from "../evaluate/summary.ts";
import { parseAdapter } from "../tune/exchange.ts";
import { readInput, writeOutput } from "./files.ts";
import { answering, type CommonOptions, command, count, embedded, openEngine } from "./options.ts";
import { print, status } from "./output.ts";

type Options = CommonOptions &
  Omit<EvaluateOptions, "selector"> & {
    questions: string;
    select: Method[];
    limit?: number;
    selector?: string;
    csv?: string;
  };

function methods(text: string): Method[] {
  return [...new Set(text.split(",").map((name) => name.trim()))].map((name) => {
    const known = METHODS.find((method) => method === name);
    if (!known) throw new InvalidArgumentError(`Choose among ${METHODS.join(", ")}.`);
    return known;
  });
}

function readable(
  { select, avg, containment, em, f1, recall, tokens, ms, margin, composition, grounding, instructions }: MethodScore,
  width: number,
): string {
  const scores = Object.entries({
    Avg: avg,
    containment,
    EM: em,
    F1: f1,
    recall,
    composition,
    grounding,
    instructions,
  });
  const figures = [
    ...scores.flatMap(([name, x]) => (x === undefined ? [] : `${name} ${x.toFixed(1)}`)),
    `${Math.round(tokens)} tokens`,
    `${Math.round(ms)} ms`,
  ];
  const versus = margin
    ? [`${signed(margin.avg)} over ${margin.over} (95%: ${margin.interval.map(signed).join(" to ")})`]
    : [];
  return [select.padEnd(width), ...figures, ...versus].join("  ");
}

async function run({ select, selector: file, ...options }: Options): Promise<void> {
  const questions = (await readInput(options.questions, parseKnownQuestions)).slice(0, options.limit);
  const engine = await embedded(await openEngine(options));
  const like = () =>
    engine.models.adapter(select.some((name) => name !== "ceiling" && followsPaper(name)) ? "paper" : "gain");
  const selector = file
    ? await readInput(file, async (_, bytes) => parseAdapter(new Blob([bytes]), await like()))
    : undefined;
  const report = (done: number) => status("Answering", `${done} of ${questions.length}`);
  const outcomes = await evaluateEach(engine, questions, select, { ...options, selector }, { report });
  const width = Math.max(...select.map(({ length }) => length));
  for (const row of summarise(outcomes)) print(options.json, row, readable(row, width));
  if (options.measure) {
    const counts = countProbes(outcomes);
    const holding = counts.holdAndHelp + counts.holdYetMislead;
    print(
      options.json,
      counts,
      `Of ${holding} passages that hold the answer, ${counts.holdYetMislead} led to a wrong one.`,
    );
  }
  if (options.csv) await writeOutput(options.csv, toCsv(outcomes));
}

export function evaluatingCommand(program: Command): void {
  answering(command(program, "eval", "score ways of choosing evidence on questions with known answers"))
    .requiredOption("--questions <file>", "JSON Lines or CSV, with answers")
    .option("--select <methods>", `the methods, with commas between: ${METHODS.join(", ")}`, methods, [
      "relevance",
      "gain",
    ])
    .option("--limit <n>", "use only the first questions", count)
    .option("--measure <n>", "also measure the gain of each question's most relevant passages", count)
    .option("--selector <file>", "a selector to score in place of the collection's")
    .option("--csv <file>", "save each question's answers, wins and losses")
    .action(run);
}
