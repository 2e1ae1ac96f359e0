import { openAsBlob } from "node:fs";
import { availableParallelism } from "node:os";
import { examplesPrompt } from "../answer/prompts.ts";
import type { Languages, Models } from "../core/models.ts";
import { lazy, lazyEach } from "../core/task.ts";
import { readAdapter } from "../graphs/adapter.ts";
import { GENERATOR, RERANKER } from "../models/catalogue.ts";
import type { ModelSource } from "../models/download.ts";
import { loadEmbedder, loadExtractor, loadGenerator, loadJudge, loadReranker, loadSelector } from "../models/load.ts";
import { openDecoder } from "../models/onnx-decoder.ts";
import { openEncoder } from "../models/onnx-encoder.ts";
import { nodeGraphs, nodeSessions } from "../models/ort-node.ts";
import { type ModelProgress, obtainModel, prepare, type Recipe } from "../models/prepare.ts";
import { CHECKING_RECIPES, encoderRecipes, generatorRecipe } from "../models/recipes.ts";
import { holdPrefix } from "../models/saved-prefix.ts";
import { findGenerator } from "./find-generator.ts";
import { findSource } from "./model-source.ts";
import { adapterFile, modelFiles as files, MODEL_CACHE } from "./paths.ts";

export interface ModelOptions {
  /** A hub id or a folder. Default SmolLM2-360M-Instruct. */
  generator?: string;
  /** Where models come from: an address with the hub's layout, or a folder. Default the hub. */
  models?: string;
  /** The search models. A collection remembers the choice. Default `english`. */
  languages?: Languages;
  /** Default: the processor's cores, up to 8. */
  threads?: number;
  /** Called as a model is downloaded and converted, first with its size and before any of it is fetched. */
  onProgress?: (progress: ModelProgress) => void;
}

/** The models on onnxruntime-node. */
export function nodeModels(options: ModelOptions = {}): Models {
  const { generator = GENERATOR.id, models, threads = Math.min(availableParallelism(), 8) } = options;
  const recipes = encoderRecipes("cpu", options.languages ?? "english");
  const open = nodeSessions(MODEL_CACHE, threads);
  const source = lazy(() => findSource(models));
  const ready = async (recipe: Recipe, from?: ModelSource) =>
    prepare(files, from ?? (await source()), recipe, { report: options.onProgress });
  const encoder = async (recipe: Recipe) => {
    const prepared = await ready(recipe);
    return [prepared, await openEncoder(prepared, open)] as const;
  };
  const readyGenerator = lazy(async () => {
    const found = await findGenerator(files, generator, await source());
    return ready(generatorRecipe(found.model), found.source);
  });
  return {
    embedder: lazy(async () => loadEmbedder(files, ...(await encoder(recipes.embedder)))),
    selector: lazy(async () => {
      const selector = await loadSelector(files, ...(await encoder(recipes.selector)));
      return recipes.reranker ? loadReranker(files, ...(await encoder(recipes.reranker)), selector) : selector;
    }),
    judge: lazy(async () => loadJudge(files, ...(await encoder(CHECKING_RECIPES.judge)))),
    extractor: lazy(async () => loadExtractor(files, ...(await encoder(CHECKING_RECIPES.extractor)))),
    adapter: lazyEach(async (name) => readAdapter(await openAsBlob(adapterFile(name)))),
    student: lazy(async () => {
      const { openStudent } = await import("../train/student.ts");
      return openStudent(await obtainModel(files, await source(), RERANKER, {}), nodeGraphs(threads));
    }),
    generator: lazy(async () => {
      const prepared = await readyGenerator();
      const decoder = await openDecoder(files, prepared, open);
      const loaded = await loadGenerator(files, prepared, decoder);
      await holdPrefix(files, prepared, decoder, examplesPrompt(loaded));
      return loaded;
    }),
    policy: lazy(async () => {
      const { openPolicy } = await import("../train/policy.ts");
      return openPolicy(files, await readyGenerator(), nodeGraphs(threads));
    }),
  };
}
