import { type Command, InvalidArgumentError, Option } from "commander";
import type { Answer } from "../answer/reply.ts";
import type { Scope } from "../collection/collection.ts";
import { type Passage, placeOf, wholePassage } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import type { AskOptions, Engine } from "../engine/engine.ts";
import { SELECTIONS } from "../engine/selection.ts";
import { fixedPassages } from "../evaluate/outcomes.ts";
import { ALPHA } from "../gain/signal.ts";
import { improve, writeRubric } from "../grade/grading.ts";
import { answerEntry } from "../review/export.ts";
import { exchangesOf, queryFor } from "../review/queries.ts";
import { exporter, readable } from "./answers.ts";
import {
  answering,
  type CommonOptions,
  choosingDocuments,
  command,
  count,
  embedded,
  exporting,
  openEngine,
  questionsFrom,
} from "./options.ts";
import { print } from "./output.ts";

function scored(score: number, passage: Passage): string {
  const text = passage.text.replace(/\s+/g, " ");
  const opening = text.length > 160 ? `${text.slice(0, 160)}…` : text;
  return `${score.toFixed(2).padStart(6)}  ${passage.title} (${placeOf(passage)})\n        ${opening}`;
}

async function search(typed: string | undefined, options: CommonOptions & Scope & { questions?: string; top: number }) {
  const questions = await questionsFrom(typed, options.questions);
  const engine = await embedded(await openEngine(options));
  for (const { _id, question, history = [] } of questions) {
    const query = queryFor(engine, question, exchangesOf(history));
    const hits = await engine.search(query, options);
    const passages = hits.map(({ passage: { start, ...passage }, score }) => ({ ...passage, score }));
    const lines = [...(_id ? [`\n${question}`] : []), ...hits.map(({ passage, score }) => scored(score, passage))];
    print(options.json, { _id, query, passages }, lines.join("\n"));
  }
}

interface Asking extends CommonOptions, AskOptions {
  questions?: string;
  fixed?: boolean;
  conversation?: string;
  improve?: boolean;
  export?: string;
}

async function improved(engine: Engine, answer: Answer, options: AskOptions) {
  if (answer.length !== "long" || answer.source !== "documents" || answer.survey) return answer;
  const ranking = await engine.rank(answer.question, { ...options, select: "gain" });
  const best = await improve(engine, { ranking, answer, rubric: await writeRubric(engine, ranking) }, options);
  return { ...best.answer, grade: best.grade, rewards: best.rewards };
}

async function ask(asked: string | undefined, options: Asking) {
  const [questions, save] = [await questionsFrom(asked, options.questions), exporter(options.export)];
  const engine = await embedded(await openEngine(options));
  const { conversation } = options;
  const answers: Answer[] = [];
  for (const row of questions) {
    const { _id, question, history = [] } = row;
    const saved = conversation === undefined ? undefined : await engine.collection.conversations.get(conversation);
    const query = queryFor(engine, question, [
      ...(saved?.turns.slice(-1).map(({ answer }) => answer) ?? []),
      ...exchangesOf(history),
    ]);
    const settings = { ...options, within: options.fixed ? fixedPassages(row) : undefined };
    const first = await engine.ask(query, settings);
    const answer = options.improve ? await improved(engine, first, settings) : first;
    answers.push(answer);
    if (conversation !== undefined)
      await engine.collection.conversations.record(conversation, { asked: question, answer });
    const heading = [_id && `\n${question}\n`, query !== question.trim() && `(Searched for: ${query})\n`]
      .filter(Boolean)
      .join("");
    print(options.json, { _id, ...answer, question: question.trim(), query }, heading + readable(answer));
  }
  await save(conversation ?? "Answers", answers.map(answerEntry));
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
  exporting(answering(command(program, "ask [question]", "answer from the documents")))
    .option("--conversation <name>", "follow on from a saved conversation, or start one")
    .option("--improve", "sample four more long answers, and keep the best by its rubric")
    .option(...fromFile)
    .addOption(new Option("--select <method>", "how evidence is chosen").choices(SELECTIONS).default("gain"))
    .action(ask);
  command(program, "gain <question>", "measure how much each passage helps to give a known answer")
    .requiredOption("--answer <text>", "the right answer")
    .option("--top <n>", "how many of the retrieved passages", count, 10)
    .option("--alpha <x>", "the weight of the contrast; 0 is plain perplexity", alpha, ALPHA)
    .action(gain);
}
