import { type Command, InvalidArgumentError, Option } from "commander";
import { type Passage, placeOf, wholePassage } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import type { Answer } from "../engine/answer.ts";
import type { Scope } from "../engine/collection.ts";
import type { AskOptions } from "../engine/engine.ts";
import { SELECTIONS } from "../engine/selection.ts";
import { fixedPassages } from "../evaluate/outcomes.ts";
import { ALPHA } from "../gain/signal.ts";
import {
  answering,
  type CommonOptions,
  choosingDocuments,
  command,
  count,
  embedded,
  openEngine,
  questionsFrom,
} from "./options.ts";
import { print } from "./output.ts";

function scored(score: number, passage: Passage): string {
  const text = passage.text.replace(/\s+/g, " ");
  const opening = text.length > 160 ? `${text.slice(0, 160)}…` : text;
  return `${score.toFixed(2).padStart(6)}  ${passage.title} (${placeOf(passage)})\n        ${opening}`;
}

function readable({ answer, source, context, sentences }: Answer): string {
  if (source === "none") return "The documents do not answer this.";
  const marked = sentences.map(({ text, supported }) => (supported ? text : `${text} [not in the documents]`));
  const text = source === "documents" && sentences.length > 1 ? marked.join(" ") : answer;
  const note = source === "memory" ? ["(From the model's memory, not from your documents.)"] : [];
  const given = context.map((passage) => `\n${passage.title} (${placeOf(passage)})\n  ${passage.text}`);
  return [text, ...note, ...(source === "documents" ? given : [])].join("\n");
}

async function search(query: string | undefined, options: CommonOptions & Scope & { questions?: string; top: number }) {
  const questions = await questionsFrom(query, options.questions);
  const engine = await embedded(await openEngine(options));
  for (const { _id, question } of questions) {
    const hits = await engine.search(question, options);
    const passages = hits.map(({ passage: { start, ...passage }, score }) => ({ ...passage, score }));
    const lines = [...(_id ? [`\n${question}`] : []), ...hits.map(({ passage, score }) => scored(score, passage))];
    print(options.json, { _id, passages }, lines.join("\n"));
  }
}

async function ask(
  asked: string | undefined,
  options: CommonOptions & AskOptions & { questions?: string; fixed?: boolean },
) {
  const questions = await questionsFrom(asked, options.questions);
  const engine = await embedded(await openEngine(options));
  for (const row of questions) {
    const { _id, question } = row;
    const answer = await engine.ask(question, { ...options, within: options.fixed ? fixedPassages(row) : undefined });
    print(options.json, { _id, ...answer }, (_id ? `\n${question}\n` : "") + readable(answer));
  }
}

async function gain(question: string, options: CommonOptions & { answer: string; top: number; alpha: number }) {
  const engine = await embedded(await openEngine(options));
  const found = (await engine.search(question, { top: options.top })).map(({ passage }) => passage);
  const { answer, alpha } = options;
  const candidates = found.map((passage) => [wholePassage(passage)]);
  const { measured, ...tokens } = await engine.measure({ question, answer, alpha }, candidates);
  const rows = ranked(
    found.map((passage, i) => ({ passage, ...at(measured, i) })),
    (row) => row.gain,
  );
  const passages = rows.map(({ passage: { id, document }, ...figures }) => ({ id, document, ...figures }));
  const lines = ["Measured gain, best first:", ...rows.map((row) => scored(row.gain, row.passage))];
  print(options.json, { ...tokens, passages }, lines.join("\n"));
}

function alpha(text: string): number {
  if (!text.trim() || !(Number(text) >= 0 && Number(text) <= 10))
    throw new InvalidArgumentError("Give a number from 0 to 10.");
  return Number(text);
}

export function askingCommands(program: Command): void {
  const fromFile = ["--questions <file>", "JSON Lines, CSV or a plain list of questions"] as const;
  choosingDocuments(command(program, "search [query]", "find passages by keywords and meaning"))
    .option(...fromFile)
    .option("--top <n>", "how many passages", count, 10)
    .action(search);
  answering(command(program, "ask [question]", "answer from the documents"))
    .option(...fromFile)
    .addOption(new Option("--select <method>", "how evidence is chosen").choices(SELECTIONS).default("gain"))
    .action(ask);
  command(program, "gain <question>", "measure how much each passage helps to give a known answer")
    .requiredOption("--answer <text>", "the right answer")
    .option("--top <n>", "how many of the retrieved passages", count, 10)
    .option("--alpha <x>", "the weight of the contrast; 0 is plain perplexity", alpha, ALPHA)
    .action(gain);
}
