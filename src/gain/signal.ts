import { at, chunks, packs } from "../core/lists.ts";
import type { Decoder } from "../core/models.ts";
import { logSumExp, mean } from "../core/numbers.ts";

/** The paper's weight for contrast. 0 gives plain perplexity. */
export const ALPHA = 0.5;
/** Prompts that are read side by side attend over each other, masked, so only short ones gain by it. */
const EVIDENCE_TOKENS_AT_ONCE = 192;

/** An answer's perplexity, once what the model would say anyway has been subtracted from its logits. */
export function contrastivePerplexity(
  withEvidence: Float32Array[],
  without: Float32Array[],
  answer: number[],
  alpha: number,
): number {
  const surprises = answer.map((token, t) => {
    const [seen, blind] = [at(withEvidence, t), at(without, t)];
    const mixed = new Float32Array(seen.length);
    for (let i = 0; i < seen.length; i++) mixed[i] = (1 + alpha) * seen[i]! - alpha * blind[i]!;
    return logSumExp(mixed) - at(mixed, token);
  });
  return Math.exp(mean(surprises));
}

/** Higher is better. The most is -log 2, for an answer that has become certain. */
export function gainOf(perplexity: number): number {
  return -Math.log1p(perplexity);
}

/**
 * Returns a function from prompts with evidence to their perplexities: for each prompt and each alpha, the lowest
 * among the answers. The pass without evidence runs once, here.
 */
export async function perplexityMeter(
  decoder: Required<Decoder>,
  promptWithout: number[],
  answers: number[][],
  alphas: number[],
) {
  const forced = async (prompts: number[][]) => {
    const reads = prompts.flatMap((prompt) =>
      answers.map((answer) => ({ tokens: [...prompt, ...answer.slice(0, -1)], count: answer.length })),
    );
    return chunks(await decoder.branches(reads), answers.length);
  };
  const without = at(await forced([promptWithout]), 0);
  const lowest = (rows: Float32Array[][], alpha: number) =>
    Math.min(...answers.map((answer, i) => contrastivePerplexity(at(rows, i), at(without, i), answer, alpha)));
  return async (prompts: number[][]): Promise<number[][]> => {
    const found: number[][] = [];
    for (const group of packs(prompts, ({ length }) => length - promptWithout.length, EVIDENCE_TOKENS_AT_ONCE)) {
      for (const rows of await forced(group)) found.push(alphas.map((alpha) => lowest(rows, alpha)));
    }
    return found;
  };
}
