import { openAsBlob } from "node:fs";
import { availableParallelism } from "node:os";
import { basename } from "node:path";
import { GainfulError, messageOf } from "../core/errors.ts";
import type { Models } from "../core/models.ts";
import { lazy, lazyEach } from "../core/task.ts";
import { readAdapter } from "../graphs/adapter.ts";
import { GENERATOR, HUB, MODEL_FILES, RERANKER } from "../models/catalogue.ts";
import type { ModelSource } from "../models/download.ts";
import { loadEmbedder, loadGenerator, loadSelector } from "../models/load.ts";
import { openDecoder } from "../models/onnx-decoder.ts";
import { openEncoder } from "../models/onnx-encoder.ts";
import { nodeGraphs, nodeSessions } from "../models/ort-node.ts";
import { type ModelProgress, obtainModel, prepare, type Recipe } from "../models/prepare.ts";
import { embedderRecipe, generatorRecipe, selectorRecipe } from "../models/recipes.ts";
import { diskFiles } from "../storage/disk-files.ts";
import { findGenerator } from "./find-generator.ts";
import { adapterFile, MODEL_CACHE } from "./paths.ts";
import { filesUnder } from "./walk.ts";

export interface ModelOptions {
  /** A hub id or a folder. Default SmolLM2-360M-Instruct. */
  generator?: string;
  /** Where models come from: an address with the hub's layout, or a folder. Default the hub. */
  models?: string;
  /** Default: the processor's cores, up to 8. */
  threads?: number;
  /** Called as a model is downloaded and converted, first with its size and before any of it is fetched. */
  onProgress?: (progress: ModelProgress) => void;
}

async function findSource(location: string): Promise<ModelSource> {
  if (/^https?:\/\//.test(location)) return location.replace(/\/+$/, "");
  const paths = await filesUnder(location).catch((cause: unknown) => {
    throw new GainfulError("not-found", `Could not read the model folder (${messageOf(cause)}).`, cause);
  });
  const wanted = paths.filter((path) => MODEL_FILES.some((name) => name === basename(path)));
  return Promise.all(wanted.map((path) => openAsBlob(path)));
}

/** The models on onnxruntime-node. */
export function nodeModels(options: ModelOptions = {}): Models {
  const { generator = GENERATOR.id, models = HUB, threads = Math.min(availableParallelism(), 8) } = options;
  const files = diskFiles(MODEL_CACHE);
  const open = nodeSessions(MODEL_CACHE, threads);
  const source = lazy(() => findSource(models));
  const ready = async (recipe: Recipe, from?: ModelSource) =>
    prepare(files, from ?? (await source()), recipe, { report: options.onProgress });
  return {
    embedder: lazy(async () => {
      const prepared = await ready(embedderRecipe("cpu"));
      return loadEmbedder(files, prepared, await openEncoder(prepared, open));
    }),
    selector: lazy(async () => {
      const prepared = await ready(selectorRecipe("cpu"));
      return loadSelector(files, prepared, await openEncoder(prepared, open));
    }),
    adapter: lazyEach(async (name) => readAdapter(await openAsBlob(adapterFile(name)))),
    student: lazy(async () => {
      const { openStudent } = await import("../train/student.ts");
      return openStudent(await obtainModel(files, await source(), RERANKER, {}), nodeGraphs(threads));
    }),
    generator: lazy(async () => {
      const found = await findGenerator(files, generator, await source());
      const prepared = await ready(generatorRecipe(found.model), found.source);
      return loadGenerator(files, prepared, await openDecoder(files, prepared, open));
    }),
  };
}
