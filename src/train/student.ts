import { nn, numpy as np } from "@jax-js/jax";
import { at } from "../core/lists.ts";
import type { Gradients, Job, Student, Tensors } from "../core/models.ts";
import { seeded } from "../core/random.ts";
import { CLASSIFIER, FEATURE_WEIGHTS, FIRST_TRAINED_LAYER, factorNames, SPAN_WEIGHTS } from "../graphs/adapter.ts";
import { BertConfig, bertPrefix } from "../graphs/bert.ts";
import { scaled } from "../graphs/matrices.ts";
import { readSafetensors } from "../graphs/safetensors.ts";
import type { ModelFile } from "../models/catalogue.ts";
import { parseConfig } from "../models/prepare.ts";
import type { OpenGraph } from "../models/session.ts";
import { freshFactors } from "./factors.ts";
import { type Arrays, compileGradients } from "./gradients.ts";

const RANK = 16;
const ADAPTED = /(query|key|value|dense)\.weight$/;
/** Relevance logits are far sharper than gains, so the student starts from a softened copy. */
const STARTING_SHARPNESS = 0.3;
/** Keeps a logarithm finite. */
const TINY = 1e-12;

/** The selector's upper layers, as the ONNX graphs compute them, and a job's loss on one group. */
function lossOf(job: Job, config: BertConfig, prefix: string, arrays: Arrays): np.Array {
  const { hidden_size: width, num_attention_heads: heads, num_hidden_layers: layers } = config;
  const get = (name: string) => arrays[name]!.ref;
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
    const firstOnly = job === "gain" && layer === layers - 1;
    const bias = get(firstOnly ? "firstBias" : "bias");
    const byHead = (y: np.Array) => y.reshape([at(bias.shape, 0), -1, heads, width / heads]).transpose([0, 2, 1, 3]);
    const keys = byHead(dense(x.ref, `${name}.attention.self.key`));
    const values = byHead(dense(x.ref, `${name}.attention.self.value`));
    if (firstOnly) x = np.matmul(get("first"), x);
    const queries = byHead(dense(x.ref, `${name}.attention.self.query`).mul((width / heads) ** -0.5));
    const shares = nn.softmax(np.matmul(queries, keys.transpose([0, 1, 3, 2])).add(bias));
    const mixed = np.matmul(shares, values).transpose([0, 2, 1, 3]).reshape([-1, width]);
    x = norm(dense(mixed, `${name}.attention.output.dense`).add(x), `${name}.attention.output.LayerNorm`);
    const active = nn.gelu(dense(x.ref, `${name}.intermediate.dense`), { approximate: false });
    x = norm(dense(active, `${name}.output.dense`).add(x), `${name}.output.LayerNorm`);
  }
  const firsts = job === "gain" ? x : np.matmul(get("first"), x.ref);
  const fromText = times(np.tanh(dense(firsts, `${prefix}pooler.dense`)), CLASSIFIER).reshape([-1]);
  const predicted = nn.logSoftmax(fromText.add(np.matmul(get("features"), get(FEATURE_WEIGHTS))).add(get("offsets")));
  // KL(target || softmax(scores)).
  if (job === "gain") return np.log(get("target").add(TINY)).sub(predicted).mul(get("target")).sum();

  // The likelihood of all the places where the answer stands, in whichever text.
  const logits = np.matmul(get(SPAN_WEIGHTS), x.transpose()).reshape([2, 1, -1]);
  const found = nn
    .softmax(logits.add(get("wordBias")))
    .mul(get("answerEdges"))
    .sum(-1);
  const joint = np.exp(np.log(found.add(TINY)).sum(0).add(predicted));
  return np.log(joint.sum()).neg();
}

function untrained(job: Job, features: number, frozen: Tensors, classifier: Tensors[string]): Tensors {
  const random = seeded(0);
  const zeros = (...shape: number[]) => ({ data: new Float32Array(shape.reduce((a, b) => a * b)), shape });
  const tensors: Tensors = {
    [CLASSIFIER]: scaled(classifier, STARTING_SHARPNESS),
    [FEATURE_WEIGHTS]: zeros(features),
    ...(job === "locate" && { [SPAN_WEIGHTS]: zeros(2, classifier.data.length) }),
  };
  for (const [name, { shape }] of Object.entries(frozen).filter(([name]) => ADAPTED.test(name))) {
    const { a, b } = factorNames(name.replace(/\.weight$/, ""));
    [tensors[a], tensors[b]] = freshFactors(at(shape, 0), at(shape, 1), RANK, random);
  }
  return tensors;
}

export async function openStudent(reranker: Record<ModelFile, Blob>, open: OpenGraph): Promise<Student> {
  const config = await parseConfig(BertConfig, reranker["config.json"]);
  const weights = await readSafetensors(reranker["model.safetensors"]);
  const isUpper = (name: string) =>
    Number(/layer\.(\d+)/.exec(name)?.[1]) >= FIRST_TRAINED_LAYER || /pooler/.test(name);
  const fixed: Tensors = {};
  for (const name of weights.names.filter(isUpper)) fixed[name] = await weights.read(name);
  const compiled = new Map<string, Gradients>();
  return {
    start: async (job, features) => untrained(job, features, fixed, await weights.read(CLASSIFIER)),
    async learn(job, trained, batch) {
      const key = [job, ...Object.values({ ...trained, ...batch }).map(({ shape }) => shape)].join("/");
      const loss = (...groups: Arrays[]) => lossOf(job, config, bertPrefix(weights), Object.assign({}, ...groups));
      const gradients = compiled.get(key) ?? (await compileGradients(open, loss, { trained, fixed, batch }));
      compiled.set(key, gradients);
      return gradients(trained, batch);
    },
  };
}
