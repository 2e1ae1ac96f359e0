import type { Command } from "commander";
import { parseMixedQuestions } from "../evaluate/questions.ts";
import { writeSafetensors } from "../graphs/safetensors.ts";
import { parseAdapter, parseTraining } from "../tune/exchange.ts";
import { describeProgress, describeResult } from "../tune/report.ts";
import { tune } from "../tune/tune.ts";
import { readInput, writeOutput } from "./files.ts";
import { type CommonOptions, command, embedded, openEngine } from "./options.ts";
import { print, status } from "./output.ts";
import { exclusive, minutes, pausable } from "./runs.ts";

interface Options extends CommonOptions {
  questions?: string;
  labels?: string;
  minutes?: number;
  reset?: boolean;
  export?: string;
  import?: string;
}

async function train(options: Options): Promise<void> {
  const questions = options.questions ? await readInput(options.questions, parseMixedQuestions) : [];
  const lessons = options.labels ? await readInput(options.labels, (_, bytes) => parseTraining(bytes)) : [];
  const engine = await embedded(await openEngine(options));
  await pausable(engine, "tuning", async (signal) => {
    const result = await tune(
      engine,
      { minutes: options.minutes, questions, lessons },
      { signal, report: (progress) => status("Tuning:", describeProgress(progress)) },
    );
    print(options.json, result, describeResult(result));
  });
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
  const alone = exclusive("reset", "export", "import", "questions", "labels", "minutes");
  command(program, "tune", "train this collection's selector; it needs no known answers")
    .option("--minutes <n>", "the time budget (default: 15)", minutes)
    .option("--questions <file>", "your own questions, with answers where you have them")
    .option("--labels <file>", "a FlagEmbedding training file to learn from too")
    .addOption(alone("--reset", "forget the tuned selector, a paused run and the kept answers"))
    .addOption(alone("--export <file>", "save the selector in use"))
    .addOption(alone("--import <file>", "use a selector that was trained elsewhere"))
    .action(run);
}
