import * as v from "valibot";
import { CLASSIFIER, factorNames, SPAN_WEIGHTS } from "./adapter.ts";
import type { GraphBuilder } from "./builder.ts";
import { lookUp, type Precision, storeMatrix } from "./linear.ts";
import { scaled } from "./matrices.ts";
import type { Weights } from "./safetensors.ts";

export const BertConfig = v.object({
  model_type: v.picklist(["bert", "roberta", "xlm-roberta"]),
  hidden_act: v.literal("gelu"),
  hidden_size: v.number(),
  num_hidden_layers: v.number(),
  num_attention_heads: v.number(),
  layer_norm_eps: v.number(),
});
export type BertConfig = v.InferOutput<typeof BertConfig>;

export interface BertPart {
  /** The first layer. Above 0, the graph takes the `hidden` output of the part below. */
  from: number;
  /** The layer to stop before, or the head to end with. */
  to: number | "mean" | "score" | "spans" | "answer";
  /** The graph also takes an adapter's tensors, under their own names, so one graph serves every adapter. */
  adapted?: boolean;
}

/** A classifier's checkpoint holds its encoder under a prefix. */
export function bertPrefix(weights: Weights): string {
  return ["bert.", "roberta."].find((prefix) => weights.names.some((name) => name.startsWith(prefix))) ?? "";
}

/**
 * Some layers of a BERT encoder, over texts laid end to end with no padding.
 *
 * In: `ids`, `types` and `positions` [tokens], or `hidden` [tokens, width]. A `packed` graph takes several texts,
 * kept apart by `bias` [tokens, tokens]. `mean` pools with the matrix `pool` [texts, tokens]. `score` takes `first`
 * [texts], each text's first token, and computes its last layer for those tokens alone. `spans` gives each token's logits
 * for starting and ending the answer, and then its score. `answer` gives the first two from a checkpoint's own head.
 * Out: `output`.
 */
export async function buildBert(
  graph: GraphBuilder,
  weights: Weights,
  config: BertConfig,
  { from, to, adapted, precision, packed }: BertPart & { precision: Precision; packed: boolean },
) {
  const { hidden_size: width, num_attention_heads: heads, num_hidden_layers: layers } = config;
  const [prefix, isRoberta] = [bertPrefix(weights), config.model_type !== "bert"];
  const stored = async (name: string) => graph.weight(await weights.read(name));
  const timesInput = (x: string, name: string, alpha = 1, ...plus: string[]) =>
    graph.op("Gemm", [x, graph.input(name, "float", [`${name}.out`, `${name}.in`]), ...plus], {
      transB: 1,
      alpha: { float: alpha },
    });
  const dense = async (x: string, name: string, as = precision, scale = 1) => {
    const read = async (kind: string) => scaled(await weights.read(`${name}.${kind}`), scale);
    const y = (await storeMatrix(graph, await read("weight"), as)).apply(x, await graph.weight(await read("bias")));
    const { a, b } = factorNames(name);
    return adapted ? timesInput(timesInput(x, a), b, scale, y) : y;
  };
  const addAndNorm = async (x: string, residual: string, name: string) =>
    graph.op(
      "LayerNormalization",
      [graph.op("Add", [x, residual]), await stored(`${name}.weight`), await stored(`${name}.bias`)],
      { epsilon: { float: config.layer_norm_eps } },
    );
  const byHead = (x: string) => graph.transpose(graph.reshape(x, -1, heads, width / heads), 1, 0, 2);

  const embed = async () => {
    const table = async (name: string, input: string, as: Precision) => {
      const rows = await weights.read(`${prefix}embeddings.${name}_embeddings.weight`);
      // RoBERTa counts its positions from 2.
      const skipped = isRoberta && name === "position" ? 2 : 0;
      const used = { data: rows.data.subarray(skipped * width), shape: [rows.shape[0]! - skipped, width] };
      return lookUp(graph, used, graph.input(input, "int", ["tokens"]), as);
    };
    const words = graph.op("Add", [await table("word", "ids", precision), await table("token_type", "types", "fp32")]);
    return addAndNorm(words, await table("position", "positions", "fp32"), `${prefix}embeddings.LayerNorm`);
  };

  let x = from === 0 ? await embed() : graph.input("hidden", "float", ["tokens", width]);
  let bias = packed ? graph.input("bias", "float", ["tokens", "tokens"]) : undefined;
  for (let layer = from; layer < (typeof to === "number" ? to : layers); layer++) {
    const name = `${prefix}encoder.layer.${layer}`;
    const keys = byHead(await dense(x, `${name}.attention.self.key`));
    const values = byHead(await dense(x, `${name}.attention.self.value`));
    if (to === "score" && layer === layers - 1) {
      const first = graph.input("first", "int", ["texts"]);
      x = graph.op("Gather", [x, first]);
      bias &&= graph.op("Gather", [bias, first]);
    }
    const query = byHead(await dense(x, `${name}.attention.self.query`, precision, (width / heads) ** -0.5));
    const scores = graph.op("MatMul", [query, graph.transpose(keys, 0, 2, 1)]);
    const shares = graph.op("Softmax", [bias ? graph.op("Add", [scores, bias]) : scores]);
    const mixed = graph.reshape(graph.transpose(graph.op("MatMul", [shares, values]), 1, 0, 2), -1, width);
    x = await addAndNorm(await dense(mixed, `${name}.attention.output.dense`), x, `${name}.attention.output.LayerNorm`);
    // The tanh form of GELU takes less than half the time on WASM, and errs far less than int8 does.
    const active = graph.op(precision === "fp32" ? "Gelu" : "FastGelu", [await dense(x, `${name}.intermediate.dense`)]);
    x = await addAndNorm(await dense(active, `${name}.output.dense`), x, `${name}.output.LayerNorm`);
  }
  if (to === "mean") x = graph.op("MatMul", [graph.input("pool", "float", ["texts", "tokens"]), x]);
  if (to === "answer") x = await dense(x, "qa_outputs", "fp32");
  if (to === "score" || to === "spans") {
    const [pooler, classifier] = isRoberta
      ? ["classifier.dense", "classifier.out_proj"]
      : [`${prefix}pooler.dense`, "classifier"];
    const pooled = graph.op("Tanh", [await dense(x, pooler, "fp32")]);
    const score = adapted ? timesInput(pooled, CLASSIFIER) : await dense(pooled, classifier, "fp32");
    x = to === "score" ? score : graph.op("Concat", [timesInput(x, SPAN_WEIGHTS), score], { axis: 1 });
  }
  graph.output("output", x);
}
