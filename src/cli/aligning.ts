import { existsSync } from "node:fs";
import { mkdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Command, Option } from "commander";
import { align } from "../align/align.ts";
import { exportAdapter, importAdapter, PEFT_FILES, switchAdapter } from "../align/exchange.ts";
import { describeAligned, describeAligning, describeStep } from "../align/report.ts";
import type { AlignOptions, AlignProgress } from "../align/run.ts";
import { GainfulError } from "../core/errors.ts";
import { storageError } from "../core/storage.ts";
import type { Engine } from "../engine/engine.ts";
import { fixedPassages } from "../evaluate/outcomes.ts";
import { parseMixedQuestions } from "../evaluate/questions.ts";
import { VARIANTS } from "../rubric/items.ts";
import { openFile, openInput, readInput, writeOutput } from "./files.ts";
import { type CommonOptions, command, count, embedded, openEngine } from "./options.ts";
import { print, status } from "./output.ts";
import { exclusive, minutes, pausable } from "./runs.ts";

interface Options extends CommonOptions, Omit<AlignOptions, "questions"> {
  questions?: string;
  fixed?: boolean;
  on?: boolean;
  off?: boolean;
  reset?: boolean;
  export?: string;
  import?: string;
}

/** A question that is marked as having no answer has nothing to reward. */
async function questionsOf({ questions: file, fixed }: Options) {
  if (!file && fixed) throw new GainfulError("usage", "--fixed needs --questions FILE.");
  if (!file) return [];
  const rows = (await readInput(file, parseMixedQuestions)).filter(({ answers }) => answers?.length !== 0);
  if (!rows.length) throw new GainfulError("empty", `${file}: Every question in it is marked as unanswerable.`);
  return rows.map((row) => ({
    question: row.question,
    answers: row.answers,
    ...(fixed && { within: fixedPassages(row) }),
  }));
}

async function train(options: Options): Promise<void> {
  const questions = await questionsOf(options);
  const engine = await embedded(await openEngine(options));
  let printed: number | undefined;
  const report = (progress: AlignProgress) => {
    for (const row of progress.history.slice(printed ?? Infinity)) print(options.json, row, describeStep(row));
    printed = progress.history.length;
    status("Aligning:", describeAligning(progress));
  };
  await pausable(engine, "aligning", async (signal) => {
    const { history, ...result } = await align(engine, { ...options, questions }, { signal, report });
    print(options.json, { steps: history.length, ...result }, describeAligned({ ...result, history }));
  });
}

async function save(engine: Engine, folder: string): Promise<void> {
  const files = await exportAdapter(engine);
  await mkdir(folder, { recursive: true }).catch(storageError);
  for (const part of ["weights", "config"] as const) await writeOutput(join(folder, PEFT_FILES[part]), files[part]);
}

async function load(engine: Engine, path: string): Promise<void> {
  const weights = (await stat(path).catch(() => undefined))?.isDirectory() ? join(path, PEFT_FILES.weights) : path;
  const beside = join(dirname(weights), PEFT_FILES.config);
  const { unpackAdapter } = await import("../align/pack.ts");
  const config = existsSync(beside) ? await openFile(beside) : undefined;
  await openInput(weights, async (content) => importAdapter(engine, { config, ...(await unpackAdapter(content)) }));
}

async function run(options: Options): Promise<void> {
  const { on, off, reset, json } = options;
  if (!on && !off && !reset && !options.export && !options.import) return train(options);
  const engine = await openEngine(options);
  if (options.export) {
    await save(engine, options.export);
    return print(json, { exported: options.export }, `Saved the adapter in ${options.export}.`);
  }
  if (options.import) {
    await load(engine, options.import);
    return print(json, { imported: options.import }, "Long answers in this collection now use that adapter.");
  }
  if (reset) {
    await engine.collection.learned.resetAligned();
    return print(json, { reset }, "This collection has no adapter and no paused alignment.");
  }
  await switchAdapter(engine, !!on);
  print(json, { on: !!on }, `The adapter is switched ${on ? "on" : "off"}.`);
}

export function aligningCommand(program: Command): void {
  const alone = exclusive(
    "on",
    "off",
    "reset",
    "export",
    "import",
    "questions",
    "fixed",
    "minutes",
    "steps",
    "warmSteps",
    "variant",
  );
  command(program, "align", "train this collection's adapter for the ONNX generator's long answers, with GRPO")
    .option("--minutes <n>", "the time budget (default: 30)", minutes)
    .option("--steps <n>", "end training after so many steps", count)
    .option("--warm-steps <n>", "supervised steps before GRPO (default: 250)", (text) =>
      text === "0" ? 0 : count(text),
    )
    .option("--questions <file>", "your own questions; their answers are only the rubrics' references")
    .option("--fixed", "put each question to its candidates alone")
    .addOption(new Option("--variant <kind>", "the kind of rubric (default: buckets)").choices(VARIANTS))
    .addOption(alone("--off", "keep the adapter, and answer without it"))
    .addOption(alone("--on", "answer with it again"))
    .addOption(alone("--reset", "forget the adapter and a paused run"))
    .addOption(alone("--export <folder>", "save the adapter in PEFT's layout"))
    .addOption(alone("--import <path>", "use a PEFT adapter: its folder, a zip of that, or its safetensors file"))
    .action(run);
}
