import { at, packs } from "../core/lists.ts";
import type { Tensor } from "../core/models.ts";
import type { Objective, Rollout } from "../core/policy.ts";
import { type LlamaConfig, llamaShape } from "../graphs/llama.ts";
import type { StoredMatrix } from "../graphs/llama-parts.ts";
import { sizeOf } from "./views.ts";

const HIDDEN = -1e9;

/** The shape of each part of a batch. */
export function batchShapes(config: LlamaConfig, [tokens, choices, words]: readonly [number, number, number]) {
  const [width, { headSize }] = [config.hidden_size, llamaShape(config)];
  return {
    /** The frozen layers' output for the prompt, and then for each sample. */
    states: [tokens, width],
    cos: [tokens, headSize],
    sin: [tokens, headSize],
    /** Lets a token see the prompt and its own sample, up to itself. */
    bias: [tokens, tokens],
    /** Picks the token whose logits each choice was drawn from. */
    choosing: [choices, tokens],
    /** The vocabulary's rows for every token that was an option. No others could be drawn, so no others are computed. */
    shortlist: [words, width],
    optionBias: [choices, words],
    chosen: [choices, words],
    /** The sampler's log-probabilities. */
    sampled: [choices],
    advantages: [choices],
    sharpness: [1],
    clip: [1],
    klWeight: [1],
  };
}

/** A group in parts of at most `tokens`, each with the prompt and at least one sample. */
export function inParts(rollout: Rollout, objective: Objective, tokens: number): [Rollout, Objective][] {
  const { prompt, samples } = rollout;
  return packs([...samples.keys()], (i) => at(samples, i).states.length, tokens - prompt.length).map((part) => [
    { ...rollout, samples: part.map((i) => at(samples, i)) },
    { ...objective, advantages: part.map((i) => at(objective.advantages, i)) },
  ]);
}

/** A prompt and its samples as one sequence, which holds the prompt once. */
export function toPolicyBatch(config: LlamaConfig, vocabulary: StoredMatrix, rollout: Rollout, objective: Objective) {
  const { prompt, samples } = rollout;
  const states = [rollout, ...samples].flatMap((part) => part.states);
  const choices = samples.flatMap((sample) => sample.choices);
  const words = [...new Set(choices.flatMap(({ options }) => options))].sort((a, b) => a - b);
  const shapes = batchShapes(config, [states.length, choices.length, words.length]);
  const batch = Object.fromEntries(
    Object.entries(shapes).map(([name, shape]) => [name, { shape, data: new Float32Array(sizeOf(shape)) }]),
  ) as Record<keyof typeof shapes, Tensor>;
  const row = (name: keyof typeof shapes, index: number) => {
    const width = at(batch[name].shape, 1);
    return batch[name].data.subarray(index * width, (index + 1) * width);
  };

  const half = llamaShape(config).headSize / 2;
  /** `start` is where the token's own sample starts, or 0 in the prompt. */
  const place = (index: number, start: number) => {
    const position = start ? prompt.length + index - start : index;
    row("states", index).set(at(states, index));
    row("bias", index)
      .fill(HIDDEN)
      .fill(0, 0, start && prompt.length)
      .fill(0, start, index + 1);
    const angles = Array.from({ length: 2 * half }, (_, i) => position * config.rope_theta ** (-(i % half) / half));
    row("cos", index).set(angles.map(Math.cos));
    row("sin", index).set(angles.map(Math.sin));
  };
  for (const index of prompt.keys()) place(index, 0);
  const columns = new Map(words.map((word, column) => [word, column]));
  let [start, index] = [prompt.length, 0];
  for (const [which, sample] of samples.entries()) {
    for (const [i, { token, options, logProbability }] of sample.choices.entries()) {
      if (i) place(start + i - 1, start);
      row("choosing", index)[(i ? start + i : prompt.length) - 1] = 1;
      row("chosen", index)[columns.get(token)!] = 1;
      const bias = row("optionBias", index).fill(HIDDEN);
      for (const option of options) bias[columns.get(option)!] = 0;
      batch.sampled.data[index] = logProbability;
      batch.advantages.data[index++] = at(objective.advantages, which);
    }
    start += sample.states.length;
  }
  batch.shortlist = vocabulary.rows(words);
  batch.sharpness.data[0] = 1 / objective.temperature;
  batch.clip.data[0] = objective.clip;
  batch.klWeight.data[0] = objective.klWeight;
  return batch;
}
