import { at } from "../core/lists.ts";
import type { Gradients, Tensor, Tensors } from "../core/models.ts";
import { sum } from "../core/numbers.ts";
import type { Policy, Update } from "../core/policy.ts";
import { seeded } from "../core/random.ts";
import type { Files } from "../core/storage.ts";
import { WEIGHTS_FILE } from "../graphs/builder.ts";
import { type LlamaConfig, llamaShape } from "../graphs/llama.ts";
import { storedWeights } from "../graphs/llama-parts.ts";
import { FUSED, targetsOf } from "../graphs/lora.ts";
import { readConfig } from "../models/onnx-decoder.ts";
import { type Prepared, readGraph, readPrepared } from "../models/prepare.ts";
import type { OpenGraph } from "../models/session.ts";
import { freshFactors } from "./factors.ts";
import { compileGradients } from "./gradients.ts";
import { grpoLoss } from "./grpo.ts";
import { batchShapes, inParts, toPolicyBatch } from "./policy-batch.ts";
import { VARYING } from "./sizes.ts";

const RANK = 8;
/** Memory grows with the square of this. */
const PASS_TOKENS = 720;

const vector = (data: Float32Array): Tensor => ({ data, shape: [data.length] });

/** Takes a head's halves (x, y) to (-y, x), for the rotary embedding. */
function quarterTurn(size: number): Tensor {
  const data = new Float32Array(size * size);
  for (let i = 0; i < size; i++) data[i * size + ((i + size / 2) % size)] = i < size / 2 ? 1 : -1;
  return { data, shape: [size, size] };
}

async function upperLayers(config: LlamaConfig, weights: ReturnType<typeof storedWeights>): Promise<Tensors> {
  const fixed: Tensors = {
    last: vector(await weights.norm(-1)),
    quarterTurn: quarterTurn(llamaShape(config).headSize),
  };
  for (const { layer, place, module, offset, outputs } of targetsOf(config)) {
    const { rows, bias } = await weights.matrix(layer * FUSED.length + place);
    fixed[`${layer}.${module}`] = rows(Array.from({ length: outputs }, (_, i) => offset + i));
    if (bias) fixed[`${layer}.${module}.bias`] = vector(bias.slice(offset, offset + outputs));
    fixed[`${layer}.attention`] ??= vector(await weights.norm(2 * layer));
    fixed[`${layer}.mlp`] ??= vector(await weights.norm(2 * layer + 1));
  }
  return fixed;
}

/** The loss is a sum over tokens, so a group's parts add up. */
function joined(parts: Awaited<ReturnType<Gradients>>[]): Update {
  const { gradients } = at(parts, 0);
  for (const part of parts.slice(1)) {
    for (const [name, total] of Object.entries(gradients))
      gradients[name] = part.gradients[name]!.map((slope, i) => slope + total[i]!);
  }
  const logProbabilities = parts.flatMap(({ others }) => [...others.logProbabilities!]);
  const kl = sum(parts.map(({ others }) => at(others.kl!, 0))) / logProbabilities.length;
  return { loss: sum(parts.map(({ loss }) => loss)), gradients, kl, logProbabilities };
}

/** Trains on the converted model's own rounded weights, so that the adapter is fitted to what will run it. */
export async function openPolicy(files: Files, prepared: Prepared, open: OpenGraph): Promise<Policy> {
  const config = await readConfig(files, prepared);
  const file = await readPrepared(files, prepared, `decoder/${WEIGHTS_FILE}`);
  const weights = storedWeights(await readGraph(files, prepared, "decoder"), file);
  const vocabulary = await weights.matrix(-1);
  const batch = Object.fromEntries(
    Object.entries(batchShapes(config, VARYING)).map(([name, shape]) => [name, { shape }]),
  );
  const compiled = new Map<string, Gradients>();
  const compile = async (trained: Tensors) =>
    compileGradients(open, (...arrays) => grpoLoss(config, ...arrays), {
      trained,
      fixed: await upperLayers(config, weights),
      batch,
    });
  return {
    async start() {
      const [random, tensors] = [seeded(0), {} as Tensors];
      for (const { a, b, outputs, inputs } of targetsOf(config))
        [tensors[a], tensors[b]] = freshFactors(outputs, inputs, RANK, random);
      return tensors;
    },
    async learn(trained, rollout, objective) {
      const key = JSON.stringify(Object.entries(trained).map(([name, { shape }]) => [name, shape]));
      const gradients = compiled.get(key) ?? (await compile(trained));
      compiled.set(key, gradients);
      const parts = [];
      for (const part of inParts(rollout, objective, PASS_TOKENS))
        parts.push(await gradients(trained, toPolicyBatch(config, vocabulary, ...part)));
      return joined(parts);
    },
  };
}
