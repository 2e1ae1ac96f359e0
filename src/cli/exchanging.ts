import { type Command, Option } from "commander";
import { GainfulError } from "../core/errors.ts";
import { exampleFor, labelsFor } from "../engine/examples.ts";
import { parseKnownQuestions } from "../evaluate/questions.ts";
import { type Example, isTeachable, worthMeasuring } from "../train/label.ts";
import { parseRetrieved, toRetrieved, toTraining } from "../tune/exchange.ts";
import { readInput } from "./files.ts";
import { type CommonOptions, command, count, embedded, openEngine } from "./options.ts";
import { print, status, warn } from "./output.ts";

async function retrieve(options: CommonOptions & { questions: string; top: number }): Promise<void> {
  const questions = await readInput(options.questions, parseKnownQuestions);
  const engine = await embedded(await openEngine(options));
  for (const [i, row] of questions.entries()) {
    const retrieved = toRetrieved(row, await engine.search(row.question, { top: options.top }));
    const [open, close] = [i === 0 ? "[" : "", i === questions.length - 1 ? "]" : ","];
    console.log(options.json ? JSON.stringify(retrieved) : open + JSON.stringify(retrieved) + close);
  }
}

async function label(options: CommonOptions & { questions?: string; retrieved?: string; top: number }): Promise<void> {
  const { questions, retrieved, top } = options;
  if (!questions && !retrieved) throw new GainfulError("usage", "Give either --questions FILE or --retrieved FILE.");
  const asked = questions ? await readInput(questions, parseKnownQuestions) : [];
  const given = retrieved ? await readInput(retrieved, (_, bytes) => parseRetrieved(bytes)) : [];
  const engine = await embedded(await openEngine(options));
  let [seen, kept] = [0, 0];
  const measure = async (example?: Example) => {
    status("Labelling", `${++seen} of ${asked.length + given.length}`);
    const labels = example?.answers.length && example.candidates.length ? await labelsFor(engine, example) : undefined;
    if (!example || !labels?.answered) return;
    print(true, toTraining(example, labels), "");
    kept++;
  };
  for (const example of given) await measure({ ...example, candidates: example.candidates.slice(0, top) });
  for (const row of asked) {
    const example = await exampleFor(engine, row);
    await measure(isTeachable(example) ? worthMeasuring(example) : undefined);
  }
  warn(`Kept ${kept} of ${seen} questions: those that the generator answers rightly from their best evidence.`);
}

export function exchangingCommands(program: Command): void {
  command(program, "retrieve", "print a DPR retrieval file, for labelling elsewhere")
    .requiredOption("--questions <file>", "JSON Lines or CSV, with answers")
    .option("--top <n>", "passages for each question", count, 100)
    .action(retrieve);
  command(program, "label", "measure gains, and print a FlagEmbedding training file")
    .addOption(new Option("--questions <file>", "questions with answers, about the collection").conflicts("retrieved"))
    .option("--retrieved <file>", "a DPR retrieval file, which brings its own passages")
    .option("--top <n>", "how many of each question's passages in that file", count, 20)
    .action(label);
}
