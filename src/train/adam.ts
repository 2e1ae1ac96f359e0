import type { Tensors } from "../core/models.ts";

/** All that training needs to go on. It is a structured clone, so any store can hold it. */
export interface Checkpoint {
  step: number;
  parameters: Tensors;
  /** Adam's running means of each gradient and of its square. */
  moments: Record<string, [Float32Array, Float32Array]>;
}

const [BETA_1, BETA_2] = [0.9, 0.99];

export function startingFrom(parameters: Tensors): Checkpoint {
  return { step: 0, parameters: structuredClone(parameters), moments: {} };
}

/** Moves the checkpoint one step against the mean of `gradients`. */
export function adamStep(
  checkpoint: Checkpoint,
  gradients: Record<string, Float32Array>[],
  rateOf: (name: string) => number,
): void {
  const { parameters, moments } = checkpoint;
  const step = ++checkpoint.step;
  const correction = Math.sqrt(1 - BETA_2 ** step) / (1 - BETA_1 ** step);
  for (const [name, { data }] of Object.entries(parameters)) {
    moments[name] ??= [new Float32Array(data.length), new Float32Array(data.length)];
    const [first, second] = moments[name];
    const parts = gradients.map((group) => group[name]!);
    const rate = correction * rateOf(name);
    for (let i = 0; i < data.length; i++) {
      let gradient = 0;
      for (const part of parts) gradient += part[i]! / parts.length;
      first[i] = BETA_1 * first[i]! + (1 - BETA_1) * gradient;
      second[i] = BETA_2 * second[i]! + (1 - BETA_2) * gradient ** 2;
      data[i]! -= (rate * first[i]!) / (Math.sqrt(second[i]!) + 1e-8);
    }
  }
}
