import { EMBEDDER, type ModelSpec, RERANKER } from "./catalogue.ts";
import type { Recipe } from "./prepare.ts";

export type Device = "cpu" | "gpu";

/** Integer operators do not run on WebGPU, and these encoders are small enough to stay in fp32 there. */
const ENCODER_FORMS = {
  cpu: { precision: "int8", packed: false },
  gpu: { precision: "fp32", packed: true },
} as const;

export function embedderRecipe(device: Device): Recipe {
  return { kind: "embedder", model: EMBEDDER, ...ENCODER_FORMS[device] };
}

export function selectorRecipe(device: Device): Recipe {
  return { kind: "selector", model: RERANKER, ...ENCODER_FORMS[device] };
}

export function generatorRecipe(model: ModelSpec): Recipe {
  return { kind: "generator", model, precision: "rotated-int8" };
}
