import { init, jit, nn, numpy as np, tree, valueAndGrad } from "@jax-js/jax";
import { at } from "../core/lists.ts";
import type { Random } from "../core/random.ts";
import { factorNames } from "../graphs/adapter.ts";
import { type BertConfig, bertPrefix } from "../graphs/bert.ts";
import { scaled } from "../graphs/matrices.ts";
import type { Tensor, Weights } from "../graphs/safetensors.ts";
import { FEATURE_WEIGHTS, FIRST_TRAINED_LAYER } from "../graphs/selector.ts";
import type { Batch } from "./batch.ts";

export type Parameters = Record<string, Tensor>;
type Arrays = Record<string, np.Array>;

const RANK = 16;
const ADAPTED = /(query|key|value|dense)\.weight$/;
/** Relevance logits are far sharper than gains, so the student starts from a softened copy. */
const STARTING_SHARPNESS = 0.3;

function upload(tensors: Parameters): Arrays {
  const entries = Object.entries(tensors).map(([name, { data, shape }]) => {
    return [name, np.array(data as Float32Array<ArrayBuffer>, { shape })];
  });
  return Object.fromEntries(entries);
}

/** The selector's upper layers, as the ONNX graph computes them, with the trained factors beside frozen weights. */
function scores(config: BertConfig, prefix: string, tensors: Arrays, batch: Arrays): np.Array {
  const { hidden_size: width, num_attention_heads: heads, num_hidden_layers: layers } = config;
  const get = (name: string) => (tensors[name] ?? batch[name])!.ref;
  const times = (x: np.Array, name: string) => np.matmul(x, get(name).transpose());
  const dense = (x: np.Array, name: string) => {
    const { a, b } = factorNames(name);
    return times(x.ref, `${name}.weight`)
      .add(times(times(x, a), b))
      .add(get(`${name}.bias`));
  };
  const norm = (x: np.Array, name: string) =>
    nn
      .standardize(x, -1, { epsilon: config.layer_norm_eps })
      .mul(get(`${name}.weight`))
      .add(get(`${name}.bias`));

  let x = get("hidden");
  for (let layer = FIRST_TRAINED_LAYER; layer < layers; layer++) {
    const name = `${prefix}encoder.layer.${layer}`;
    const last = layer === layers - 1;
    const bias = get(last ? "firstBias" : "bias");
    const byHead = (y: np.Array) => y.reshape([at(bias.shape, 0), -1, heads, width / heads]).transpose([0, 2, 1, 3]);
    const keys = byHead(dense(x.ref, `${name}.attention.self.key`));
    const values = byHead(dense(x.ref, `${name}.attention.self.value`));
    if (last) x = np.matmul(get("first"), x);
    const queries = byHead(dense(x.ref, `${name}.attention.self.query`).mul((width / heads) ** -0.5));
    const shares = nn.softmax(np.matmul(queries, keys.transpose([0, 1, 3, 2])).add(bias));
    const mixed = np.matmul(shares, values).transpose([0, 2, 1, 3]).reshape([-1, width]);
    x = norm(dense(mixed, `${name}.attention.output.dense`).add(x), `${name}.attention.output.LayerNorm`);
    const active = nn.gelu(dense(x.ref, `${name}.intermediate.dense`), { approximate: false });
    x = norm(dense(active, `${name}.output.dense`).add(x), `${name}.output.LayerNorm`);
  }
  const fromText = times(np.tanh(dense(x, `${prefix}pooler.dense`)), "classifier.weight").reshape([-1]);
  return fromText.add(np.matmul(get("features"), get(FEATURE_WEIGHTS)));
}

export interface Student {
  width: number;
  /** Parameters that score as the relevance model does. They are an adapter's tensors. */
  start(features: number, random: Random): Parameters;
  /** KL(target || softmax(scores)) for one group, and its gradients. */
  learn(parameters: Parameters, batch: Batch): Promise<{ loss: number; gradients: Record<string, Float32Array> }>;
}

export async function createStudent(reranker: Weights, config: BertConfig): Promise<Student> {
  await init("wasm");
  const prefix = bertPrefix(reranker);
  const isUpper = (name: string) =>
    Number(/layer\.(\d+)/.exec(name)?.[1]) >= FIRST_TRAINED_LAYER || /pooler/.test(name);
  const upper: Parameters = {};
  for (const name of reranker.names.filter(isUpper)) upper[name] = await reranker.read(name);
  const classifier = await reranker.read("classifier.weight");
  const frozen = upload(upper);

  const divergence = (trained: Arrays, fixed: Arrays, batch: Arrays) => {
    const predicted = nn.logSoftmax(scores(config, prefix, { ...fixed, ...trained }, batch).add(batch.offsets!.ref));
    const loss = np.log(batch.target!.ref.add(1e-12)).sub(predicted).mul(batch.target!.ref).sum();
    tree.dispose([trained, fixed, batch]);
    return loss;
  };
  const step = jit((trained: Arrays, fixed: Arrays, batch: Arrays) => valueAndGrad(divergence)(trained, fixed, batch));

  return {
    width: config.hidden_size,
    start(features, random) {
      const parameters: Parameters = {
        "classifier.weight": scaled(classifier, STARTING_SHARPNESS),
        [FEATURE_WEIGHTS]: { data: new Float32Array(features), shape: [features] },
      };
      for (const [name, { shape }] of Object.entries(upper).filter(([name]) => ADAPTED.test(name))) {
        const { a, b } = factorNames(name.replace(/\.weight$/, ""));
        const [outputs, inputs] = [at(shape, 0), at(shape, 1)];
        const data = Float32Array.from({ length: RANK * inputs }, () => (2 * random() - 1) * Math.sqrt(3 / inputs));
        parameters[a] = { data, shape: [RANK, inputs] };
        parameters[b] = { data: new Float32Array(outputs * RANK), shape: [outputs, RANK] };
      }
      return parameters;
    },
    async learn(parameters, batch) {
      const [loss, arrays] = step(upload(parameters), tree.ref(frozen), upload(batch));
      const gradients: Record<string, Float32Array> = {};
      for (const [name, array] of Object.entries(arrays)) gradients[name] = (await array.data()) as Float32Array;
      return { loss: at(await loss.data(), 0), gradients };
    },
  };
}
