import { fitContext } from "../answer/context.ts";
import type { Memo } from "../collection/memo.ts";
import type { Evidence } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { Generator } from "../core/models.ts";
import { lazy, type Task, throwIfAborted } from "../core/task.ts";
import { gainOf, perplexityMeter } from "../gain/signal.ts";
import { documentsOf } from "./scorer.ts";

/** Logits are kept for the whole vocabulary at each of these. */
const MOST_ANSWER_TOKENS = 64;

export interface Measured {
  /** The prompt's token ids. */
  tokens: number[];
  perplexity: number;
  gain: number;
}

export interface Measurement {
  answerTokens: number[];
  tokensWithout: number[];
  /** One for each piece of evidence, in the order given. */
  measured: Measured[];
}

/** Measures the gain of each piece of evidence for a known answer, and reports each as it is ready. */
export async function measure(
  memo: Memo,
  generator: Generator,
  { question, answer, alpha }: { question: string; answer: string; alpha: number },
  candidates: Evidence[],
  task: Task<Measured>,
): Promise<Measurement> {
  const answerTokens = generator.tokenize(answer.trim());
  if (!answerTokens.length) throw new GainfulError("usage", "The answer is empty.");
  if (answerTokens.length > MOST_ANSWER_TOKENS) {
    throw new GainfulError("limit", `The answer is over the limit of ${MOST_ANSWER_TOKENS} tokens. Give a few words.`);
  }
  const prompt = (evidence: Evidence) => fitContext(generator, "short", question, evidence, answerTokens.length).prompt;
  const tokensWithout = prompt([]);
  const meter = lazy(() => perplexityMeter(generator, tokensWithout, [answerTokens], [alpha]));
  const scope = ["measured", generator.fingerprint, tokensWithout, answerTokens, alpha];
  const measured: Measured[] = [];
  for (const evidence of candidates) {
    throwIfAborted(task);
    const tokens = prompt(evidence);
    const item = { scope, content: tokens, documents: documentsOf(evidence) };
    const perplexity = at(await memo.values([item], async () => at(await (await meter())([tokens]), 0)), 0);
    measured.push({ tokens, perplexity, gain: gainOf(perplexity) });
    await task.report?.(at(measured, -1));
  }
  return { answerTokens, tokensWithout, measured };
}
