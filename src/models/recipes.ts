import type { Languages } from "../core/models.ts";
import { ENCODERS, EXTRACTOR, JUDGE, type ModelSpec, RERANKER } from "./catalogue.ts";
import type { Recipe } from "./prepare.ts";

export type Device = "cpu" | "gpu";

/** Integer operators do not run on WebGPU, and these encoders are small enough to stay in fp32 there. */
const ENCODER_FORMS = {
  cpu: { precision: "int8", packed: false },
  gpu: { precision: "fp32", packed: true },
} as const;

/** The adapters were trained on the English reranker, so another serves beside it, for relevance alone. */
export function encoderRecipes(
  device: Device,
  languages: Languages,
): { embedder: Recipe; selector: Recipe; reranker?: Recipe } {
  const [{ embedder, reranker }, form] = [ENCODERS[languages], ENCODER_FORMS[device]];
  return {
    embedder: { kind: "embedder", model: embedder, ...form },
    selector: { kind: "selector", model: RERANKER, ...form },
    ...(reranker !== RERANKER && { reranker: { kind: "reranker", model: reranker, ...form } }),
  };
}

/** They read a few short texts for each question, and in fp32 they would take 650 MB of a GPU. */
export const CHECKING_RECIPES = {
  judge: { kind: "reranker", model: JUDGE, ...ENCODER_FORMS.cpu },
  extractor: { kind: "extractor", model: EXTRACTOR, ...ENCODER_FORMS.cpu },
} satisfies Record<string, Recipe>;

export function generatorRecipe(model: ModelSpec): Recipe {
  return { kind: "generator", model, precision: "rotated-int8" };
}
