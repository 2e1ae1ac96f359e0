import { type Command, InvalidArgumentError, Option } from "commander";
import { GainfulError } from "../core/errors.ts";
import type { Engine } from "../engine/engine.ts";
import { parseQuestions, type Question } from "../evaluate/questions.ts";
import { type OpenOptions, open } from "../node/open.ts";
import { reportCutAdding } from "./cut-short.ts";
import { readInput } from "./files.ts";
import { showModelProgress, showProgress, warn } from "./output.ts";

export interface CommonOptions extends OpenOptions {
  json?: boolean;
}

export function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

/** A subcommand with the options that all take. */
export function command(program: Command, usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option("--store <dir>", "where collections are kept (default: your data folder)")
    .option("--collection <name>", "the collection to use", "default")
    .option("--generator <model>", "a hub id or a folder (default: SmolLM2-360M-Instruct)")
    .addOption(new Option("--models <source>", "a folder or address to get models from").env("GAINFUL_MODELS"))
    .option("--threads <n>", "threads for the models (default: the cores, up to 8)", count)
    .option("--json", "print one JSON object a line");
}

export function choosingDocuments(subcommand: Command): Command {
  const collect = (name: string, names: string[] = []) => [...names, name];
  const option = new Option("--in <document>", "look only in this document; repeat it for more").argParser(collect);
  return subcommand
    .addOption(option)
    .on("option:in", () => subcommand.setOptionValue("documents", subcommand.getOptionValue("in")));
}

export function exporting(subcommand: Command): Command {
  return subcommand.option("--export <file>", "also save the answers with their citations, as .md or .csv");
}

/** The options that `ask` and `eval` share. */
export function answering(subcommand: Command): Command {
  return choosingDocuments(subcommand)
    .addOption(
      new Option("--length <length>", "the kind of answer").choices(["short", "long", "auto"]).default("short"),
    )
    .option("--no-decline", "always give a best guess")
    .option("--fixed", "put each question to its candidates alone")
    .option("--passages <n>", "passages that retrieval and relevance hand over (default: 1 short, 3 long)", count);
}

export async function openEngine(options: CommonOptions): Promise<Engine> {
  const engine = await open({ ...options, onProgress: showModelProgress, onNotice: warn });
  await reportCutAdding(engine.collection.store);
  return engine;
}

/** Finishes the index, which an interrupted `add` may have left short. */
export async function embedded(engine: Engine): Promise<Engine> {
  await engine.embed({ report: ({ done, total }) => showProgress("Embedding passages", done, total) });
  return engine;
}

/** The one question on the command line, which has no id, or those of a file. */
export async function questionsFrom(
  question?: string,
  file?: string,
): Promise<(Partial<Question> & { question: string })[]> {
  if (question !== undefined && file === undefined) return [{ question }];
  if (question !== undefined || file === undefined)
    throw new GainfulError("usage", "Give either a question or --questions FILE.");
  return readInput(file, parseQuestions);
}
