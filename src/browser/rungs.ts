import type { Converter } from "../../workers/converter.ts";
import { examplesPrompt } from "../answer/prompts.ts";
import type { Decoder, Embedder, Extractor, Generator, Judge, Languages, Selector } from "../core/models.ts";
import { lazy } from "../core/task.ts";
import { GENERATOR, GENERATORS, hubPath, type ModelSpec, shortName } from "../models/catalogue.ts";
import type { ModelSource } from "../models/download.ts";
import { createGenerator } from "../models/generator.ts";
import { loadEmbedder, loadExtractor, loadGenerator, loadJudge, loadReranker, loadSelector } from "../models/load.ts";
import type { Encoder } from "../models/onnx-encoder.ts";
import { isReady, locate, missingBytes, type Prepared, type Recipe } from "../models/prepare.ts";
import { CHECKING_RECIPES, type Device, encoderRecipes, generatorRecipe } from "../models/recipes.ts";
import { testGenerator } from "../models/self-test.ts";
import { chooseWebLlmModels, findGpu, type WebLlmModel } from "../models/webllm-catalogue.ts";
import { readWebLlmTokenizer, webLlmAvailable, webLlmMissingBytes } from "../models/webllm-files.ts";
import { browserFiles as files } from "../storage/browser-files.ts";
import { connect } from "./bridge.ts";
import type { Climb, Rung } from "./ladder.ts";
import type { OnnxService, WebLlmService } from "./network-services.ts";
import { pooled, sendingOnce } from "./pool.ts";
import type { Settings } from "./settings.ts";
import { ENCODER_WORKERS, MODEL_THREADS } from "./threads.ts";

export interface Encoders {
  embedder: Embedder;
  selector: Selector;
}

interface Checkers {
  extractor: Extractor;
  judge(): Promise<Judge>;
}

const wasmWorker = () => new Worker(new URL("../../workers/onnx-wasm.ts", import.meta.url), { type: "module" });
const webGpuWorker = () => new Worker(new URL("../../workers/onnx-webgpu.ts", import.meta.url), { type: "module" });
const webLlmWorker = () => new Worker(new URL("../../workers/webllm.ts", import.meta.url), { type: "module" });
const converterWorker = () => new Worker(new URL("../../workers/converter.ts", import.meta.url), { type: "module" });

/**
 * One conversion at a time across tabs, in the order asked, so that indexing need not wait for the generator.
 * Each runs in a worker that ends with it and so gives its memory back.
 */
function convert(source: ModelSource, recipes: Recipe[], { report }: Climb): Promise<Prepared[]> {
  return navigator.locks.request("gainful-models", async () => {
    const prepared = await Promise.all(recipes.map(locate));
    if ((await Promise.all(prepared.map((model) => isReady(files, model)))).every(Boolean)) return prepared;
    const { api, stop } = connect<Converter>(converterWorker());
    try {
      for (const recipe of recipes) await api.prepare(source, recipe, { report });
      return prepared;
    } finally {
      stop();
    }
  });
}

/** Makes calls wait for a worker to open its model, so that the tokenizer can be read meanwhile. */
function after(opening: Promise<unknown>, climb: Climb) {
  // Its failure comes out of the first call.
  opening.catch(() => {});
  return <Result>(call: () => Promise<Result>) => climb.guard(opening.then(call));
}

function encoderRung(device: Device, languages: Languages, { source }: Settings): Rung<Encoders> {
  const recipes = Object.values(encoderRecipes(device, languages));
  return {
    name: languages === "english" ? "MiniLM" : "Multilingual MiniLM",
    device: device === "gpu" ? "GPU" : "CPU",
    missingBytes: () => missingBytes(files, recipes),
    async load(climb) {
      const spawn = () => climb.own(connect<OnnxService>(device === "gpu" ? webGpuWorker() : wasmWorker()));
      const models = await convert(source, recipes, climb);
      const workers = Array.from({ length: device === "gpu" ? 1 : ENCODER_WORKERS }, spawn);
      const whenOpen = after(Promise.all(workers.map(({ api }) => api.openEncoders(models, 1))), climb);
      const encoder = ({ folder }: Prepared) =>
        pooled(workers.map(({ api }) => sendingOnce((...call) => whenOpen(() => api.encode(folder, ...call)))));
      const [embedding, selecting, reranking] = models as [Prepared, Prepared, Prepared?];
      const [selector, embedder] = await Promise.all([
        loadSelector(files, selecting, encoder(selecting)),
        loadEmbedder(files, embedding, encoder(embedding)),
      ]);
      return {
        embedder,
        selector: reranking ? await loadReranker(files, reranking, encoder(reranking), selector) : selector,
      };
    },
  };
}

/** One worker holds both, and the entailment model waits until something is to be checked. */
function checkingRung({ source }: Settings): Rung<Checkers> {
  const recipes = [CHECKING_RECIPES.extractor, CHECKING_RECIPES.judge];
  return {
    name: "Answer checks",
    device: "CPU",
    missingBytes: () => missingBytes(files, recipes),
    async load(climb) {
      const [extracting, judging] = (await convert(source, recipes, climb)) as [Prepared, Prepared];
      for (const { model } of recipes) await files.remove(hubPath(model, "model.safetensors"));
      const { api } = climb.own(connect<OnnxService>(wasmWorker()));
      const encoder = (prepared: Prepared): Encoder => {
        const whenOpen = after(api.openEncoders([prepared], MODEL_THREADS), climb);
        return (...call) => whenOpen(() => api.encode(prepared.folder, ...call));
      };
      return {
        extractor: await loadExtractor(files, extracting, encoder(extracting)),
        judge: lazy(() => loadJudge(files, judging, encoder(judging))),
      };
    },
  };
}

function guarded(decoder: Decoder, climb: Climb): Decoder {
  return { logits: (tokens, count) => climb.guard(decoder.logits(tokens, count)) };
}

function onnxRung(model: ModelSpec, { source }: Settings): Rung<Generator> {
  const recipe = generatorRecipe(model);
  return {
    name: shortName(model),
    device: "CPU",
    missingBytes: () => missingBytes(files, [recipe]),
    async load(climb) {
      const [prepared] = (await convert(source, [recipe], climb)) as [Prepared];
      // The checkpoint is twice the size of its conversion, and no other back end needs it.
      await files.remove(hubPath(model, "model.safetensors"));
      const { api } = climb.own(connect<OnnxService>(wasmWorker()));
      const whenOpen = after(api.openDecoder(prepared, MODEL_THREADS), climb);
      const generator = await loadGenerator(files, prepared, {
        logits: (tokens, count) => whenOpen(() => api.logits(tokens, count)),
        branches: (reads) => whenOpen(() => api.branches(reads)),
        trace: (adapter, reads) => whenOpen(() => api.trace(adapter, reads)),
      });
      await api.holdPrefix(prepared, examplesPrompt(generator));
      return generator;
    },
  };
}

function webLlmRung(model: WebLlmModel, { source }: Settings): Rung<Generator> {
  return {
    name: model.name,
    device: "GPU",
    missingBytes: () => webLlmMissingBytes(model),
    async load(climb) {
      const { api } = climb.own(connect<WebLlmService>(webLlmWorker()));
      await api.open(model, source, { report: climb.report });
      const identity = { fingerprint: `${model.id}@${model.revision}`, contextTokens: model.contextTokens };
      const generator = createGenerator(guarded(api, climb), await readWebLlmTokenizer(model, source), identity);
      await testGenerator(generator);
      await generator.logits(examplesPrompt(generator), 1);
      return generator;
    },
  };
}

/** The back ends that this device and these settings allow, best first. The last of each list runs anywhere. */
export async function chooseRungs(
  settings: Settings,
  languages: Languages,
): Promise<{ encoders: Rung<Encoders>[]; checkers: Rung<Checkers>[]; generators: Rung<Generator>[] }> {
  const gpu = settings.gpu === "off" ? undefined : await findGpu(settings.gpu === "any");
  const chosen = GENERATORS.find(({ id }) => id === settings.generator);
  const generators: Rung<Generator>[] = [];
  for (const model of gpu && !chosen ? chooseWebLlmModels(gpu) : []) {
    if (await webLlmAvailable(model, settings.source)) generators.push(webLlmRung(model, settings));
  }
  return {
    encoders: [...(gpu ? [encoderRung("gpu", languages, settings)] : []), encoderRung("cpu", languages, settings)],
    checkers: [checkingRung(settings)],
    generators: [...generators, onnxRung(chosen ?? GENERATOR, settings)],
  };
}
