import { fitContext } from "../answer/context.ts";
import { STYLES } from "../answer/prompts.ts";
import { isVerdict } from "../answer/support.ts";
import type { Evidence } from "../core/documents.ts";
import { at, chunks, distinct, ranked } from "../core/lists.ts";
import type { Generator, SelectorInput } from "../core/models.ts";
import { argmax } from "../core/numbers.ts";
import { holdsAnswer, normalise } from "../core/scoring.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { ALPHA, gainOf, perplexityMeter } from "../gain/signal.ts";

/** A question with a known answer, and the evidence that the selector sees for it, the likeliest first. */
export interface Example {
  question: string;
  answers: string[];
  candidates: { evidence: Evidence; input: SelectorInput }[];
}

export interface Labels {
  /** Whether the generator answered correctly from the evidence with the highest gain. */
  answered: boolean;
  /** By evidence key: the measured gain, and the same by plain perplexity. */
  gains: Record<string, [number, number]>;
}

/** Evidence that lacks the answer nearly always has a low gain, so only the selector's favourites of it are measured. */
const MEASURED = { holding: 6, lacking: 1 };
const [MOST_ANSWERS, LONGEST_ANSWER] = [2, 32];
const AT_ONCE = 8;

/** Names evidence by passage ids and offsets, so that labels can be kept without its text. No evidence is "". */
export function evidenceKey(evidence: Evidence): string {
  return evidence.map(({ passage, start, end }) => `${passage.id}:${start}-${end}`).join("+");
}

/** Yes and no stand in no passage, and a question whose answer was not found has no good choice to teach. */
export function isTeachable({ answers, candidates }: Example): boolean {
  return !answers.some(isVerdict) && candidates.some(({ input }) => holdsAnswer(input.text, answers));
}

/** The candidates that the selector could confuse: those that hold the answer, and the likeliest that does not. */
export function worthMeasuring(example: Example): Example {
  const { answers, candidates } = example;
  const holding = candidates.filter(({ input }) => holdsAnswer(input.text, answers));
  const lacking = candidates.filter((candidate) => !holding.includes(candidate));
  return { ...example, candidates: [...holding.slice(0, MEASURED.holding), ...lacking.slice(0, MEASURED.lacking)] };
}

/** Measures every candidate's gain, and that of having no evidence. */
export async function labelExample(generator: Generator, example: Example, task: Task = {}): Promise<Labels> {
  const { question, answers, candidates } = example;
  const isPresent = (answer: string) => Number(candidates.some(({ input }) => input.text.includes(answer)));
  const targets = ranked(distinct(ranked(answers, isPresent), normalise), isPresent)
    .filter((answer, i) => i === 0 || isPresent(answer))
    .slice(0, MOST_ANSWERS)
    .map((answer) => generator.tokenize(answer).slice(0, LONGEST_ANSWER));
  const evidence = [[], ...candidates.map((candidate) => candidate.evidence)];
  const requests = evidence.map((given) => fitContext(generator, "short", question, given, LONGEST_ANSWER));
  const prompts = requests.map(({ prompt }) => prompt);
  const meter = await perplexityMeter(generator, at(prompts, 0), targets, [ALPHA, 0]);
  const gains: [number, number][] = [];
  for (const group of chunks(prompts, AT_ONCE)) {
    throwIfAborted(task);
    for (const row of await meter(group)) gains.push(row.map((x) => Number(gainOf(x).toFixed(2))) as [number, number]);
  }
  const best = 1 + argmax(gains.slice(1).map(([gain]) => gain));
  const reply = at(await generator.drafts([at(requests, best)], STYLES.short.decoding), 0);
  return {
    answered: holdsAnswer(reply.text, answers),
    gains: Object.fromEntries(evidence.map((given, i) => [evidenceKey(given), at(gains, i)])),
  };
}
