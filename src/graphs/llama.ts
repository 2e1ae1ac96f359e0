import * as v from "valibot";
import { type GraphBuilder, INT64 } from "./builder.ts";
import { type Precision, storeMatrix } from "./linear.ts";
import { scaled, stack } from "./matrices.ts";
import type { Weights } from "./safetensors.ts";

export const LlamaConfig = v.object({
  model_type: v.picklist(["llama", "qwen2"]),
  hidden_act: v.literal("silu"),
  hidden_size: v.number(),
  intermediate_size: v.number(),
  num_hidden_layers: v.number(),
  num_attention_heads: v.number(),
  num_key_value_heads: v.number(),
  max_position_embeddings: v.number(),
  rms_norm_eps: v.number(),
  rope_theta: v.number(),
  rope_scaling: v.optional(v.null()),
});
export type LlamaConfig = v.InferOutput<typeof LlamaConfig>;

export function llamaShape(config: LlamaConfig) {
  return {
    layers: config.num_hidden_layers,
    kvHeads: config.num_key_value_heads,
    /** Query heads for each key head. */
    group: config.num_attention_heads / config.num_key_value_heads,
    headSize: config.hidden_size / config.num_attention_heads,
    contextTokens: Math.min(config.max_position_embeddings, 2048),
  };
}
export type LlamaShape = ReturnType<typeof llamaShape>;

function rotaryTable({ contextTokens, headSize }: LlamaShape, theta: number, wave: (angle: number) => number) {
  const half = headSize / 2;
  const angle = (i: number) => Math.floor(i / half) * theta ** (-(i % half) / half);
  const data = Float32Array.from({ length: contextTokens * half }, (_, i) => wave(angle(i)));
  return { data, shape: [contextTokens, half] };
}

/**
 * A Llama-style decoder over one sequence.
 *
 * In: `ids` and `positions` [new]; `bias` [group x new, past + new], added to attention scores; `keep`, the new
 * tokens whose logits are wanted; and `past.N` [past, 2 x kvHeads, headSize], a layer's keys and then its values.
 * Out: `logits` [keep, vocabulary], and `present.N` for the new tokens alone. With tokens as the first axis, the
 * caller extends or rolls back its cache without copying it.
 */
export async function buildLlama(graph: GraphBuilder, weights: Weights, config: LlamaConfig, precision: Precision) {
  const shape = llamaShape(config);
  const { layers, kvHeads, group, headSize } = shape;
  const [width, kvWidth] = [config.hidden_size, kvHeads * headSize];
  const ids = graph.input("ids", "int", ["new"]);
  const positions = graph.reshape(graph.op("Cast", [graph.input("positions", "int", ["new"])], { to: INT64 }), 1, -1);
  const bias = graph.input("bias", "float", ["queries", "keys"]);
  const keep = graph.input("keep", "int", ["keep"]);
  const cos = await graph.weight(rotaryTable(shape, config.rope_theta, Math.cos));
  const sin = await graph.weight(rotaryTable(shape, config.rope_theta, Math.sin));

  const norm = async (x: string, name: string) =>
    graph.op("SimplifiedLayerNormalization", [x, await graph.weight(await weights.read(`${name}.weight`))], {
      axis: -1,
      epsilon: { float: config.rms_norm_eps },
    });

  /** Several projections of one input as a single product. Queries carry the attention scale. */
  const project = async (x: string, ...names: string[]) => {
    const read = async (kind: string) => {
      const parts = names.map(async (name) => {
        const tensor = await weights.read(`${name}.${kind}`);
        return name.endsWith("q_proj") ? scaled(tensor, headSize ** -0.5) : tensor;
      });
      return stack(await Promise.all(parts));
    };
    const offset = weights.names.includes(`${names[0]}.bias`) ? await graph.weight(await read("bias")) : undefined;
    return (await storeMatrix(graph, await read("weight"), precision)).apply(x, offset);
  };

  const attend = async (x: string, layer: number) => {
    const name = `model.layers.${layer}.self_attn`;
    const projected = await project(x, `${name}.q_proj`, `${name}.k_proj`, `${name}.v_proj`);
    const [unturned, value] = graph.split(projected, 1, [width + kvWidth, kvWidth]);
    const turned = graph.op("RotaryEmbedding", [graph.reshape(unturned, 1, -1, width + kvWidth), positions, cos, sin]);
    const [query, key] = graph.split(graph.reshape(turned, -1, width + kvWidth), 1, [width, kvWidth]);
    const present = graph.reshape(graph.op("Concat", [key, value], { axis: 1 }), -1, 2 * kvHeads, headSize);
    graph.output(`present.${layer}`, present);
    const past = graph.input(`past.${layer}`, "float", ["past", 2 * kvHeads, headSize]);
    const seen = graph.transpose(graph.op("Concat", [past, present], { axis: 0 }), 1, 0, 2);
    const [keys, values] = graph.split(seen, 0, [kvHeads, kvHeads]);
    const byHead = graph.transpose(graph.reshape(query, -1, kvHeads * group, headSize), 1, 0, 2);
    const scores = graph.op("MatMul", [graph.reshape(byHead, kvHeads, -1, headSize), graph.transpose(keys, 0, 2, 1)]);
    const mixed = graph.op("MatMul", [graph.op("Softmax", [graph.op("Add", [scores, bias])]), values]);
    const byToken = graph.transpose(graph.reshape(mixed, kvHeads * group, -1, headSize), 1, 0, 2);
    return project(graph.reshape(byToken, -1, width), `${name}.o_proj`);
  };

  const embeddings = await storeMatrix(graph, await weights.read("model.embed_tokens.weight"), precision);
  let x = embeddings.rows(ids);
  for (let layer = 0; layer < layers; layer++) {
    const name = `model.layers.${layer}`;
    x = graph.op("Add", [x, await attend(await norm(x, `${name}.input_layernorm`), layer)]);
    if (layer === layers - 1) x = graph.op("Gather", [x, keep]);
    const normed = await norm(x, `${name}.post_attention_layernorm`);
    const both = await project(normed, `${name}.mlp.gate_proj`, `${name}.mlp.up_proj`);
    const [gate, up] = graph.split(both, 1, [config.intermediate_size, config.intermediate_size]);
    const gated = graph.op("Mul", [graph.op("QuickGelu", [gate], { alpha: { float: 1 } }), up]);
    x = graph.op("Add", [x, await project(gated, `${name}.mlp.down_proj`)]);
  }
  x = await norm(x, "model.norm");
  graph.output("logits", weights.names.includes("lm_head.weight") ? await project(x, "lm_head") : embeddings.apply(x));
}
