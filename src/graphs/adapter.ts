import { contentHash } from "../core/hash.ts";
import type { Adapter, Tensors } from "../core/models.ts";
import { readSafetensors } from "./safetensors.ts";

/** The reranker's layers below this one are shared by all its jobs. Adapters change those from here up. */
export const FIRST_TRAINED_LAYER = 3;

/** Replaces the reranker's own. */
export const CLASSIFIER = "classifier.weight";
/** Weighs an input's features. Their sum is added to the network's score. */
export const FEATURE_WEIGHTS = "features.weight";
/** The locator's two rows, for the answer's start and end. */
export const SPAN_WEIGHTS = "spans.weight";

/** The names of the two factors whose product, B x A, is added to a layer's weight. */
export function factorNames(layer: string): { a: string; b: string } {
  return { a: `${layer}.lora_A.weight`, b: `${layer}.lora_B.weight` };
}

export async function toAdapter(tensors: Tensors): Promise<Adapter> {
  const hashes = Object.entries(tensors).map(async ([name, { data }]) => [name, await contentHash(data)]);
  return { tensors, fingerprint: await contentHash(await Promise.all(hashes)) };
}

export async function readAdapter(file: Blob): Promise<Adapter> {
  const { names, read } = await readSafetensors(file);
  return toAdapter(Object.fromEntries(await Promise.all(names.map(async (name) => [name, await read(name)]))));
}
