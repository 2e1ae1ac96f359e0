/** Low-rank adapters on a Llama's upper layers. Tensors are named and shaped as in PEFT, with a scale of 1. */
import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { Tensors } from "../core/models.ts";
import { sum } from "../core/numbers.ts";
import { factorNames } from "./adapter.ts";
import type { LlamaConfig } from "./llama.ts";
import { stack, transposed } from "./matrices.ts";

const ADAPTED_LAYERS = 8;

/** A layer's projections, in the groups that the graph computes as one product. */
export const FUSED = [["q_proj", "k_proj", "v_proj"], ["o_proj"], ["gate_proj", "up_proj"], ["down_proj"]] as const;

export const firstAdaptedLayer = (layers: number) => Math.max(0, layers - ADAPTED_LAYERS);

export function inputNames(layer: number, place: number): { a: string; b: string } {
  return { a: `lora.${layer}.${place}.a`, b: `lora.${layer}.${place}.b` };
}

export interface Target {
  layer: number;
  /** Its group in `FUSED`, and the first of its outputs in the group's product. */
  place: number;
  offset: number;
  module: (typeof FUSED)[number][number];
  inputs: number;
  outputs: number;
  /** What the graph has multiplied the matrix by. */
  scale: number;
  /** The names of its factors. */
  a: string;
  b: string;
}

/** Every matrix that an adapter may change. */
export function targetsOf(config: LlamaConfig): Target[] {
  const { hidden_size: width, intermediate_size: inner, num_hidden_layers: layers } = config;
  const headSize = width / config.num_attention_heads;
  const kvWidth = headSize * config.num_key_value_heads;
  const sizes = [[width, kvWidth, kvWidth], [width], [inner, inner], [width]];
  const upper = Array.from({ length: layers }, (_, layer) => layer).slice(firstAdaptedLayer(layers));
  return upper.flatMap((layer) =>
    FUSED.flatMap((modules, place) =>
      modules.map((module, i) => ({
        layer,
        place,
        offset: sum(at(sizes, place).slice(0, i)),
        module,
        inputs: module === "down_proj" ? inner : width,
        outputs: at(at(sizes, place), i),
        scale: module === "q_proj" ? headSize ** -0.5 : 1,
        ...factorNames(`base_model.model.model.layers.${layer}.${place < 2 ? "self_attn" : "mlp"}.${module}`),
      })),
    ),
  );
}

/** Refuses tensors that are not pairs of factors for some of the targets. */
export function checkFit(tensors: Tensors, config: LlamaConfig): void {
  const targets = targetsOf(config);
  const refuse = (detail: string) =>
    new GainfulError("unreadable", `This adapter does not fit the generator: ${detail}.`);
  if (!Object.keys(tensors).length) throw refuse("it has no tensors");
  for (const [name, { data, shape }] of Object.entries(tensors)) {
    const target = targets.find(({ a, b }) => name === a || name === b);
    const layers = `layers ${at(targets, 0).layer} to ${at(targets, -1).layer}`;
    if (!target) throw refuse(`${name} is not a LoRA factor of a projection in ${layers}`);
    const [a, b] = [tensors[target.a]?.shape, tensors[target.b]?.shape];
    if (`${a}` !== `${a?.[0]},${target.inputs}` || `${b}` !== `${target.outputs},${a?.[0]}`)
      throw refuse(`${name} has the wrong shape, or lacks its other factor`);
    if (data.length !== at(shape, 0) * at(shape, 1) || !data.length) throw refuse(`${name} is empty or cut short`);
    if (!data.every(Number.isFinite)) throw refuse(`${name} holds a value that is not a number`);
  }
}

/** The graph's inputs for an adapter. A group's factors lie side by side, each writing to its own outputs alone. */
export function adapterInputs(tensors: Tensors, config: LlamaConfig): Tensors {
  const targets = targetsOf(config);
  const inputs: Tensors = {};
  for (const first of targets.filter(({ offset }) => offset === 0)) {
    const group = targets.filter(({ layer, place }) => layer === first.layer && place === first.place);
    const width = sum(group.map(({ outputs }) => outputs));
    const held = group.filter(({ a }) => a in tensors);
    const spread = held.map(({ b, offset, outputs, scale }) => {
      const [factor, rank] = [tensors[b]!.data, at(tensors[b]!.shape, 1)];
      const data = new Float32Array(rank * width);
      for (let i = 0; i < outputs * rank; i++)
        data[(i % rank) * width + offset + Math.floor(i / rank)] = factor[i]! * scale;
      return { data, shape: [rank, width] };
    });
    const none = (size: number) => ({ data: new Float32Array(), shape: [0, size] });
    const { a, b } = inputNames(first.layer, first.place);
    inputs[a] = transposed(stack([none(first.inputs), ...held.map((target) => tensors[target.a]!)]));
    inputs[b] = stack([none(width), ...spread]);
  }
  return inputs;
}
