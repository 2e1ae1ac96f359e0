import { at } from "../core/lists.ts";
import type { Decoder } from "../core/models.ts";
import { logSumExp, mean } from "../core/numbers.ts";

/** The paper's weight for contrast. 0 gives plain perplexity. */
export const ALPHA = 0.5;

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
 * Returns a function from a prompt with evidence to the lowest perplexity among the answers.
 * The pass without evidence runs once, here.
 */
export async function perplexityMeter(decoder: Decoder, promptWithout: number[], answers: number[][], alpha: number) {
  const forced = async (prompt: number[]) => {
    const rows: Float32Array[][] = [];
    for (const answer of answers) rows.push(await decoder.logits([...prompt, ...answer.slice(0, -1)], answer.length));
    return rows;
  };
  const without = await forced(promptWithout);
  return async (prompt: number[]): Promise<number> => {
    const rows = await forced(prompt);
    return Math.min(...answers.map((answer, i) => contrastivePerplexity(at(rows, i), at(without, i), answer, alpha)));
  };
}
