import { answerPrompt, STYLES } from "../answer/prompts.ts";
import { at, distinct, ranked } from "../core/lists.ts";
import type { Generator } from "../core/models.ts";
import { argmax, softmax } from "../core/numbers.ts";
import { holdsAnswer, normalise } from "../core/scoring.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { gainOf, perplexityMeter } from "../gain/signal.ts";
import type { Example } from "./examples.ts";

export interface Labels {
  id: string;
  /** Whether the generator answered correctly from the evidence with the highest gain. */
  answered: boolean;
  /** Measured gains, by evidence key. */
  gains: Record<string, number>;
}

/** Evidence that lacks the answer nearly always has a low gain, so most labels go to evidence that holds it. */
const MEASURED = { holding: 6, lacking: 2 };
const MOST_ANSWERS = 2;
/** The share of a target that comes from measured gains. The rest is spread over the evidence that holds the answer. */
const GAIN_SHARE = 0.7;

/** Yes and no stand in no passage, and a question whose answer was not retrieved has no good choice to teach. */
export function isTeachable({ answers, evidence }: Example): boolean {
  const closed = answers.some((answer) => ["yes", "no"].includes(normalise(answer)));
  return !closed && evidence.some(({ text }) => holdsAnswer(text, answers));
}

export async function labelExample(
  generator: Generator,
  example: Example,
  alpha: number,
  task: Task = {},
): Promise<Labels> {
  const { id, question, answers, evidence } = example;
  const prompt = (text: string) => answerPrompt(generator, "short", question, text);
  const chosen = [
    ...evidence.filter(({ text }) => holdsAnswer(text, answers)).slice(0, MEASURED.holding),
    ...evidence.filter(({ text }) => !holdsAnswer(text, answers)).slice(0, MEASURED.lacking),
  ];
  const isPresent = (answer: string) => Number(chosen.some(({ text }) => holdsAnswer(text, [answer])));
  const targets = ranked(distinct(answers, normalise), isPresent).slice(0, MOST_ANSWERS);
  const perplexity = await perplexityMeter(generator, prompt(""), targets.map(generator.tokenize), alpha);
  const gains: number[] = [];
  for (const { text } of chosen) {
    throwIfAborted(task);
    gains.push(Number(gainOf(await perplexity(prompt(text))).toFixed(2)));
  }
  const reply = await generator.generate(prompt(at(chosen, argmax(gains)).text), STYLES.short.decoding);
  return {
    id,
    answered: holdsAnswer(reply, answers),
    gains: Object.fromEntries(chosen.map(({ key }, i) => [key, at(gains, i)])),
  };
}

/**
 * The distribution over an example's evidence that the selector should learn: softmax of the measured gains, mixed
 * with "holds the answer". Gains are filtered as in the paper: they count only if the best led to a right answer.
 */
export function targetFor({ answers, evidence }: Example, labels?: Labels, gainShare = GAIN_SHARE): number[] {
  const holding = softmax(evidence.map(({ text }) => (holdsAnswer(text, answers) ? 0 : -Infinity)));
  if (!labels?.answered || !evidence.some(({ key }) => key in labels.gains)) return holding;
  const measured = softmax(evidence.map(({ key }) => labels.gains[key] ?? -Infinity));
  return measured.map((share, i) => gainShare * share + (1 - gainShare) * at(holding, i));
}
