import { at } from "../core/lists.ts";
import { argmax } from "../core/numbers.ts";
import type { Random } from "../core/random.ts";

/** In logits below the best. */
const SAMPLED_RANGE = 4;

/** The tokens that may be drawn. The rest are too unlikely to matter, and passing them over keeps a small model on its text. */
export function withinRange(logits: Float32Array): number[] {
  const floor = at(logits, argmax(logits)) - SAMPLED_RANGE;
  const options: number[] = [];
  for (let token = 0; token < logits.length; token++) if (logits[token]! >= floor) options.push(token);
  return options;
}

export function sample(logits: Float32Array, options: number[], temperature: number, random: Random): number {
  return at(options, argmax(options.map((token) => logits[token]! / temperature - Math.log(-Math.log(random())))));
}
