import { type Command, InvalidArgumentError, Option } from "commander";
import { hasCode } from "../core/errors.ts";
import { parseMixedQuestions } from "../evaluate/questions.ts";
import { writeSafetensors } from "../graphs/safetensors.ts";
import { parseAdapter, parseTraining } from "../tune/exchange.ts";
import { describeProgress, describeResult } from "../tune/report.ts";
import { tune } from "../tune/tune.ts";
import { readInput, writeOutput } from "./files.ts";
import { type CommonOptions, command, embedded, openEngine } from "./options.ts";
import { print, status, warn } from "./output.ts";

interface Options extends CommonOptions {
  questions?: string;
  labels?: string;
  minutes?: number;
  reset?: boolean;
  export?: string;
  import?: string;
}

const INTERRUPTED = 130;

function minutes(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 10_000))
    throw new InvalidArgumentError("Give a number above 0, up to 10000.");
  return Number(text);
}

async function train(options: Options): Promise<void> {
  const questions = options.questions ? await readInput(options.questions, parseMixedQuestions) : [];
  const lessons = options.labels ? await readInput(options.labels, (_, bytes) => parseTraining(bytes)) : [];
  const engine = await embedded(await openEngine(options));
  const pause = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => pause.abort());
  try {
    const result = await tune(
      engine,
      { minutes: options.minutes, questions, lessons },
      { signal: pause.signal, report: (progress) => status("Tuning:", describeProgress(progress)) },
    );
    print(options.json, result, describeResult(result));
  } catch (error) {
    if (!hasCode(error, "aborted")) throw error;
    warn("Paused. Run the command again to go on, or with --reset to give it up.");
    process.exitCode = INTERRUPTED;
  }
}

async function run(options: Options): Promise<void> {
  if (!options.reset && !options.export && !options.import) return train(options);
  const engine = await openEngine(options);
  const { learned } = engine.collection;
  if (options.export) {
    await writeOutput(options.export, writeSafetensors((await engine.adapterFor({}))!.tensors));
    return print(options.json, { exported: options.export }, `Saved the selector as ${options.export}.`);
  }
  if (options.import) {
    const like = await engine.models.adapter("gain");
    await learned.adopt(await readInput(options.import, (_, bytes) => parseAdapter(new Blob([bytes]), like)));
    return print(options.json, { imported: options.import }, "This collection now uses that selector.");
  }
  await learned.reset();
  print(options.json, { reset: true }, "This collection uses the shipped selector again.");
}

export function tuningCommand(program: Command): void {
  const alone = (flags: string, description: string) => {
    const option = new Option(flags, description);
    return option.conflicts(
      ["reset", "export", "import", "questions", "labels", "minutes"].filter((name) => name !== option.name()),
    );
  };
  command(program, "tune", "train this collection's selector; it needs no known answers")
    .option("--minutes <n>", "the time budget (default: 15)", minutes)
    .option("--questions <file>", "your own questions, with answers where you have them")
    .option("--labels <file>", "a FlagEmbedding training file to learn from too")
    .addOption(alone("--reset", "forget the tuned selector, a paused run and the kept answers"))
    .addOption(alone("--export <file>", "save the selector in use"))
    .addOption(alone("--import <file>", "use a selector that was trained elsewhere"))
    .action(run);
}
