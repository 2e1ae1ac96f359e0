import type { AdaptableDecoder, Decoder, Student } from "../core/models.ts";
import type { Policy } from "../core/policy.ts";
import { lazyEach, type Task } from "../core/task.ts";
import type { ModelSource } from "../models/download.ts";
import { type OnnxDecoder, openDecoder } from "../models/onnx-decoder.ts";
import { type Encoder, openEncoder } from "../models/onnx-encoder.ts";
import type { ModelProgress, Prepared } from "../models/prepare.ts";
import { holdPrefix } from "../models/saved-prefix.ts";
import type { OpenSession } from "../models/session.ts";
import type { WebLlmModel } from "../models/webllm-catalogue.ts";
import { browserFiles } from "../storage/browser-files.ts";
import { remembering } from "./pool.ts";

/** A worker that holds either the encoders or a decoder. */
export interface OnnxService extends AdaptableDecoder {
  openEncoders(models: Prepared[], threads: number): Promise<void>;
  openDecoder(model: Prepared, threads: number): Promise<void>;
  holdPrefix(model: Prepared, tokens: number[]): Promise<void>;
  encode(model: string, ...call: Parameters<Encoder>): Promise<Float32Array[]>;
}

export interface WebLlmService extends Pick<Decoder, "logits"> {
  open(model: WebLlmModel, source: ModelSource, task: Task<ModelProgress>): Promise<void>;
}

/** A worker that trains either the selector or the generator. */
export interface TrainerService extends Student {
  open(source: ModelSource, threads: number): Promise<void>;
  openPolicy(generator: string | undefined, threads: number): Promise<void>;
  startPolicy: Policy["start"];
  learnPolicy: Policy["learn"];
}

export function onnxService(start: (threads: number) => Promise<OpenSession>): OnnxService {
  const runtime = lazyEach(start);
  const encoders = new Map<string, Encoder>();
  let decoder: OnnxDecoder;
  return {
    async openEncoders(models, threads) {
      const open = await runtime(threads);
      for (const model of models) encoders.set(model.folder, remembering(await openEncoder(model, open)));
    },
    async openDecoder(model, threads) {
      decoder = await openDecoder(browserFiles, model, await runtime(threads));
    },
    holdPrefix: (model, tokens) => holdPrefix(browserFiles, model, decoder, tokens),
    encode: (model, ...call) => encoders.get(model)!(...call),
    branches: (reads) => decoder.branches(reads),
    trace: (adapter, reads) => decoder.trace(adapter, reads),
    logits: (tokens, count) => decoder.logits(tokens, count),
  };
}
