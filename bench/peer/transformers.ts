/** Stock transformers.js in q8, as its guides use it. Only the addresses of its files are changed. */
import {
  AutoModelForCausalLM,
  AutoModelForSequenceClassification,
  AutoTokenizer,
  dot,
  env,
  pipeline,
  Tensor,
} from "@huggingface/transformers";
import mjs from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url";
import wasm from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url";
import { STYLES } from "../../src/answer/prompts.ts";
import { at, chunks, ranked } from "../../src/core/lists.ts";
import { lazy } from "../../src/core/task.ts";

const Q8 = { dtype: "q8" } as const;
const [RERANKED, READ] = [20, 3];

/** Without `threads`, the library chooses. */
export async function open(threads?: number): Promise<void> {
  Object.assign(env, { remoteHost: `${location.origin}/peer-models/`, remotePathTemplate: "{model}/" });
  env.useBrowserCache = false;
  Object.assign(env.backends.onnx.wasm ?? {}, { wasmPaths: { mjs, wasm } }, threads && { numThreads: threads });
}

const embedder = lazy(async () => {
  const extract = await pipeline("feature-extraction", "embedder", Q8);
  // The model is meant for 256 tokens, which is all that we read. The pipeline would go on to 512.
  extract.tokenizer.config.model_max_length = 256;
  return extract;
});
const reranker = lazy(async () => ({
  tokenizer: await AutoTokenizer.from_pretrained("reranker"),
  model: await AutoModelForSequenceClassification.from_pretrained("reranker", Q8),
}));
const generator = lazy(async () => ({
  tokenizer: await AutoTokenizer.from_pretrained("generator"),
  model: await AutoModelForCausalLM.from_pretrained("generator", Q8),
}));

/** Texts of like length share a batch, which spares it most padding. */
async function inBatches<Result>(texts: string[], batch: number, run: (group: string[]) => Promise<Result[]>) {
  const results = new Map<string, Result>();
  for (const group of chunks(
    ranked(texts, ({ length }) => length),
    batch,
  )) {
    for (const [i, result] of (await run(group)).entries()) results.set(at(group, i), result);
  }
  return results;
}

async function vectorsOf(texts: string[], batch: number): Promise<Map<string, number[]>> {
  const extract = await embedder();
  return inBatches(texts, batch, async (group) =>
    (await extract(group, { pooling: "mean", normalize: true })).tolist(),
  );
}

async function byRelevance(question: string, texts: string[], batch: number): Promise<string[]> {
  const { tokenizer, model } = await reranker();
  const scores = await inBatches(texts, batch, async (group): Promise<number[]> => {
    const questions = group.map(() => question);
    return [...(await model(tokenizer(questions, { text_pair: group, padding: true, truncation: true }))).logits.data];
  });
  return ranked(texts, (text) => scores.get(text)!);
}

let index = new Map<string, number[]>();

export async function embed(texts: string[], batch: number): Promise<void> {
  index = await vectorsOf(texts, batch);
}

/** An index is passed from one page to the next, so that it is built once. */
export const exportIndex = async () => JSON.stringify([...index]);
export async function importIndex(json: string): Promise<void> {
  index = new Map(JSON.parse(json));
}

export async function rerank(question: string, texts: string[], batch: number): Promise<string> {
  return at(await byRelevance(question, texts, batch), 0);
}

/** Its prompt has none of our examples, which it would have to read again for each question. */
export async function ask(question: string, batch: number): Promise<string> {
  const vector = (await vectorsOf([question], 1)).get(question)!;
  const nearest = ranked(index.keys(), (text) => dot(vector, index.get(text)!)).slice(0, RERANKED);
  const evidence = (await byRelevance(question, nearest, batch)).slice(0, READ).join("\n");
  const [{ tokenizer, model }, { system, instruction, decoding }] = [await generator(), STYLES.short];
  const messages = [
    { role: "system", content: system },
    { role: "user", content: `${evidence}\n\n${instruction}\nQuestion: ${question}` },
  ];
  const inputs = tokenizer.apply_chat_template(messages, { add_generation_prompt: true, return_dict: true });
  const output = (await model.generate({ ...inputs, max_new_tokens: decoding.maxTokens, do_sample: false })) as Tensor;
  return tokenizer.decode(output.tolist()[0].slice(inputs.input_ids.size), { skip_special_tokens: true });
}

/** Writes `count` tokens, and returns how many it read and wrote. */
export async function generate({ ids }: { ids: number[] }, count: number): Promise<number> {
  const row = (values: number[]) => new Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);
  const inputs = { input_ids: row(ids), attention_mask: row(ids.map(() => 1)) };
  const settings = { min_new_tokens: count, max_new_tokens: count, do_sample: false };
  return ((await (await generator()).model.generate({ ...inputs, ...settings })) as Tensor).size;
}
