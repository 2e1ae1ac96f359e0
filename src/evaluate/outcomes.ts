import { checkQuestion } from "../answer/prompts.ts";
import type { Answer } from "../answer/reply.ts";
import { titled, wholePassage } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import { at, chunks } from "../core/lists.ts";
import { argmax, mean } from "../core/numbers.ts";
import { exactMatch, holdsAnswer, tokenF1 } from "../core/scoring.ts";
import type { Task } from "../core/task.ts";
import type { AskOptions, Engine } from "../engine/engine.ts";
import { labelsFor } from "../engine/examples.ts";
import { tryOffers } from "../engine/respond.ts";
import {
  ABLATIONS,
  documentsAreSilent,
  fallsBackOnMemory,
  needsPseudoPassage,
  offerOf,
  SELECTIONS,
} from "../engine/selection.ts";
import { exchangesOf, queryFor } from "../review/queries.ts";
import { evidenceKey, isTeachable, worthMeasuring } from "../train/label.ts";
import { type Axes, axesOf } from "./axes.ts";
import type { KnownQuestion, Question } from "./questions.ts";

/** `ceiling` answers from the candidate with the highest measured gain. It alone is shown the accepted answers. */
export const METHODS = [...SELECTIONS, ...ABLATIONS, "ceiling"] as const;
export type Method = (typeof METHODS)[number];

export interface EvaluateOptions extends Omit<AskOptions, "select" | "within"> {
  /** Put each question to its `candidates` alone. */
  fixed?: boolean;
  /** Also measure the gain of this many of each question's most relevant passages. */
  measure?: number;
}

/** One method's answer to one question. Scores are percentages. */
export interface Attempt extends Partial<Axes>, Pick<Answer, "answer" | "source" | "tokens"> {
  select: Method;
  /** An accepted answer occurs in the output: the paper's "EM". */
  containment: number;
  em: number;
  f1: number;
  /** The mean of containment and F1. */
  avg: number;
  /** The share of the question's `support` that the evidence came from, or else whether the evidence holds an answer. */
  recall: number;
  /** With stored results counted at what they first took. */
  ms: number;
  evidence: string;
}

/** A passage given to the generator alone. */
export interface Probe {
  relevance: number;
  gain: number;
  holds: boolean;
  /** Whether the answer from it was right. */
  answered: boolean;
}

export interface Outcome extends Pick<KnownQuestion, "_id" | "question" | "answers"> {
  /** In the order of the methods. */
  attempts: Attempt[];
  probes: Probe[];
}

/** Pseudo-passages that are written side by side. */
const AHEAD = 8;
const CEILING_CANDIDATES = 7;

/** A question with no accepted answers is answered rightly by not answering from the documents. */
function judge(select: Method, reply: Answer, { answers, support }: KnownQuestion, ms: number): Attempt {
  const { answer, source, tokens, context, passages } = reply;
  const score = (metric: (text: string, answers: string[]) => number | boolean) =>
    100 * Number(answers.length ? metric(answer, answers) : source !== "documents");
  const [containment, f1, em] = [score(holdsAnswer), score(tokenF1), score(exactMatch)];
  const evidence = reply.memory ?? passages.map(titled).join("\n");
  const found = support?.length
    ? support.map((id) => context.some((passage) => passage.id === id))
    : [passages.length > 0 && holdsAnswer(evidence, answers)];
  const recall = 100 * mean(found.map(Number));
  return { select, answer, source, containment, em, f1, avg: (containment + f1) / 2, recall, tokens, ms, evidence };
}

async function atCeiling(engine: Engine, { question, answers }: KnownQuestion, options: AskOptions, task: Task) {
  const ranking = await engine.rank(question, options, { signal: task.signal });
  const example = { question: ranking.question, answers, candidates: ranking.candidates };
  const best = [];
  if (answers.length && ranking.candidates.length) {
    const few = { ...example, candidates: ranking.candidates.slice(0, CEILING_CANDIDATES) };
    const { gains } = await labelsFor(engine, isTeachable(example) ? worthMeasuring(example) : few, task);
    const measured = ranking.candidates.map(({ evidence }) => gains[evidenceKey(evidence)]?.[0] ?? -Infinity);
    best.push(at(ranking.candidates, argmax(measured)));
  }
  return engine.answer({ ...ranking, candidates: best }, options, { signal: task.signal });
}

async function probe(engine: Engine, row: KnownQuestion, top: number, options: AskOptions, task: Task) {
  const quietly = { signal: task.signal };
  const { question, relevant } = await engine.rank(row.question, { ...options, select: "relevance" }, quietly);
  const hits = relevant.slice(0, top);
  const offers = hits.map(({ passage }) => offerOf([wholePassage(passage)]));
  const candidates = offers.map(({ evidence }, i) => ({
    evidence,
    input: { text: titled(at(hits, i).passage), features: [] },
  }));
  const { gains } = await labelsFor(engine, { question, answers: row.answers, candidates }, task);
  const writer = { memo: engine.collection.memo, generator: await engine.models.generator() };
  return (await tryOffers(writer, question, offers, quietly)).map(({ text }, i): Probe => {
    const { evidence, input } = at(candidates, i);
    const [holds, answered] = [holdsAnswer(input.text, row.answers), holdsAnswer(text, row.answers)];
    return { relevance: at(hits, i).score, gain: gains[evidenceKey(evidence)]![0], holds, answered };
  });
}

/** Writes the pseudo-passages that the methods will want for these questions, which is far quicker side by side. */
async function imagineAhead(
  engine: Engine,
  rows: KnownQuestion[],
  methods: Method[],
  optionsFor: (row: KnownQuestion) => AskOptions,
  task: Pick<Task, "signal">,
) {
  const selections = methods.map((method) => (method === "ceiling" ? "gain" : method));
  const isSilent = async (row: KnownQuestion) =>
    documentsAreSilent(await engine.rank(row.question, { ...optionsFor(row), select: "relevance" }, task));
  const wanted: string[] = [];
  for (const row of rows) {
    const wants = selections.some(needsPseudoPassage) || (selections.some(fallsBackOnMemory) && (await isSilent(row)));
    if (wants) wanted.push(checkQuestion(row.question));
  }
  await engine.imagine(wanted, task);
}

/** The passages that a question is put to when they are fixed. */
export function fixedPassages({ question, candidates }: Omit<Question, "_id">): string[] {
  if (candidates?.length) return candidates;
  throw new GainfulError("usage", `"${question}" has no "candidates" to be fixed to.`);
}

/** Puts each question to each method. Every model result is stored, so a run that is stopped loses nothing. */
export async function* outcomes(
  engine: Engine,
  questions: KnownQuestion[],
  methods: Method[],
  { fixed, measure, ...shared }: EvaluateOptions = {},
  task: Task = {},
): AsyncGenerator<Outcome> {
  const { models, collection } = engine;
  const quietly = { signal: task.signal };
  const optionsFor = (row: KnownQuestion) => ({ ...shared, within: fixed ? fixedPassages(row) : undefined });
  // Loading is no part of any question's time.
  await Promise.all([models.embedder(), models.selector(), models.generator()]);
  for (const group of chunks(questions, AHEAD)) {
    await imagineAhead(engine, group, methods, optionsFor, quietly);
    for (const row of group) {
      const options = optionsFor(row);
      const attempts: Attempt[] = [];
      for (const select of methods) {
        const started = performance.now() + collection.memo.savedMs;
        const reply = await (select === "ceiling"
          ? atCeiling(engine, row, options, task)
          : engine.ask(
              queryFor(engine, row.question, exchangesOf(row.history ?? [])),
              { ...options, select },
              quietly,
            ));
        const attempt = judge(select, reply, row, performance.now() + collection.memo.savedMs - started);
        attempts.push({ ...attempt, ...(await axesOf(engine, reply, options)) });
      }
      const probes = measure && row.answers.length ? await probe(engine, row, measure, options, task) : [];
      yield { _id: row._id, question: row.question, answers: row.answers, attempts, probes };
    }
  }
}
