import * as v from "valibot";
import { GainfulError } from "../core/errors.ts";
import { contentHash } from "../core/hash.ts";
import { type Files, writeFile } from "../core/storage.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { FIRST_TRAINED_LAYER } from "../graphs/adapter.ts";
import { BertConfig, type BertPart, buildBert } from "../graphs/bert.ts";
import { GraphBuilder, WEIGHTS_FILE } from "../graphs/builder.ts";
import type { Precision } from "../graphs/linear.ts";
import { buildLlama, LlamaConfig } from "../graphs/llama.ts";
import { readSafetensors, type Weights } from "../graphs/safetensors.ts";
import { hubPath, MODEL_FILES, type ModelFile, type ModelSpec, modelBytes, shortName } from "./catalogue.ts";
import { type ModelSource, obtainFile } from "./download.ts";

/** Raise when a graph builder changes what it writes. */
const GRAPH_VERSION = 2;
export const GRAPH_FILE = "model.onnx";
const READY_FILE = "ready";

/** What to build from a model's files. */
export type Recipe = { model: ModelSpec; precision: Precision } & (
  | { kind: "generator" }
  | { kind: "embedder" | "selector" | "reranker" | "extractor"; packed: boolean }
);

/** A converted model: a folder with its JSON files and a subfolder for each graph. */
export interface Prepared {
  recipe: Recipe;
  folder: string;
  fingerprint: string;
}

export interface ModelProgress {
  model: string;
  stage: "download" | "unpack" | "convert";
  /** Bytes of the model's files. */
  done: number;
  total: number;
}

export async function locate(recipe: Recipe): Promise<Prepared> {
  const weights = MODEL_FILES.map((name) => recipe.model.files[name].sha256 ?? recipe.model.revision);
  const fingerprint = await contentHash([GRAPH_VERSION, recipe.kind, recipe.precision, weights]);
  const packing = recipe.kind !== "generator" && recipe.packed ? "-packed" : "";
  return { recipe, fingerprint, folder: `converted/${fingerprint}${packing}` };
}

export async function isReady(files: Files, { folder }: Prepared): Promise<boolean> {
  return (await files.read(`${folder}/${READY_FILE}`)) !== undefined;
}

/** How much `prepare` would have to fetch for these. */
export async function missingBytes(files: Files, recipes: Recipe[]): Promise<number> {
  let missing = 0;
  for (const recipe of recipes) {
    if (await isReady(files, await locate(recipe))) continue;
    for (const name of MODEL_FILES) {
      const held = (await files.read(hubPath(recipe.model, name)))?.size ?? 0;
      missing += Math.max(0, recipe.model.files[name].size - held);
    }
  }
  return missing;
}

export async function readPrepared(files: Files, { folder, recipe }: Prepared, name: string): Promise<Blob> {
  const file = await files.read(`${folder}/${name}`);
  if (file) return file;
  await files.remove(folder);
  throw new GainfulError("model", `Part of ${recipe.model.id} has been deleted. Try again to rebuild it.`);
}

export async function readGraph(files: Files, prepared: Prepared, graph: string, name = GRAPH_FILE) {
  return new Uint8Array(await (await readPrepared(files, prepared, `${graph}/${name}`)).arrayBuffer());
}

export async function parseConfig<S extends v.GenericSchema>(schema: S, file: Blob): Promise<v.InferOutput<S>> {
  const parsed = v.safeParse(schema, JSON.parse(await file.text()));
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const detail = `its ${v.getDotPath(issue)} is ${issue.received}, not ${issue.expected}`;
  throw new GainfulError("model", `This model's architecture is not supported: ${detail}.`);
}

type Build = (graph: GraphBuilder) => Promise<void>;

async function graphsOf(recipe: Recipe, configFile: Blob, weights: Weights): Promise<Record<string, Build>> {
  if (recipe.kind === "generator") {
    const config = await parseConfig(LlamaConfig, configFile);
    return { decoder: (graph) => buildLlama(graph, weights, config, recipe.precision) };
  }
  const config = await parseConfig(BertConfig, configFile);
  const part = (layers: BertPart) => (graph: GraphBuilder) =>
    buildBert(graph, weights, config, { ...layers, precision: recipe.precision, packed: recipe.packed });
  if (recipe.kind === "embedder") return { embed: part({ from: 0, to: "mean" }) };
  if (recipe.kind === "reranker") return { relevance: part({ from: 0, to: "score" }) };
  if (recipe.kind === "extractor") return { extract: part({ from: 0, to: "answer" }) };
  return {
    trunk: part({ from: 0, to: FIRST_TRAINED_LAYER }),
    relevance: part({ from: FIRST_TRAINED_LAYER, to: "score" }),
    gain: part({ from: FIRST_TRAINED_LAYER, to: "score", adapted: true }),
    locate: part({ from: FIRST_TRAINED_LAYER, to: "spans", adapted: true }),
  };
}

export async function obtainModel(files: Files, source: ModelSource, model: ModelSpec, task: Task<ModelProgress>) {
  const found = {} as Record<ModelFile, Blob>;
  let before = 0;
  for (const name of MODEL_FILES) {
    const report = (held: number) =>
      task.report?.({ model: shortName(model), stage: "download", done: before + held, total: modelBytes(model) });
    found[name] = await obtainFile(files, source, model, name, { signal: task.signal, report });
    before += model.files[name].size;
  }
  return found;
}

/** Fetches and converts a model, unless that has been done. Conversion is deterministic, so a rerun may overwrite. */
export async function prepare(
  files: Files,
  source: ModelSource,
  recipe: Recipe,
  task: Task<ModelProgress> = {},
): Promise<Prepared> {
  const prepared = await locate(recipe);
  if (await isReady(files, prepared)) return prepared;
  if (recipe.kind === "generator") {
    // An unsupported architecture is refused before its weights are fetched.
    await parseConfig(
      LlamaConfig,
      await obtainFile(files, source, recipe.model, "config.json", { signal: task.signal }),
    );
  }
  const { "model.safetensors": checkpoint, ...settings } = await obtainModel(files, source, recipe.model, task);
  const stored = await readSafetensors(checkpoint);
  const [seen, total] = [new Set<string>(), modelBytes(recipe.model)];
  const report = (share: number) =>
    task.report?.({ model: shortName(recipe.model), stage: "convert", done: share * total, total });
  const weights: Weights = {
    names: stored.names,
    async read(name) {
      throwIfAborted(task);
      await report(seen.add(name).size / stored.names.length);
      return stored.read(name);
    },
  };
  for (const [name, build] of Object.entries(await graphsOf(recipe, settings["config.json"], weights))) {
    const writer = await files.writer(`${prepared.folder}/${name}/${WEIGHTS_FILE}`);
    const graph = new GraphBuilder((bytes, position) => writer.write(bytes, position));
    await build(graph).finally(() => writer.close());
    await writeFile(files, `${prepared.folder}/${name}/${GRAPH_FILE}`, graph.finish());
  }
  for (const [name, file] of Object.entries(settings)) await writeFile(files, `${prepared.folder}/${name}`, file);
  await writeFile(files, `${prepared.folder}/${READY_FILE}`, new Uint8Array());
  await report(1);
  return prepared;
}
