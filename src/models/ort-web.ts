import type * as Ort from "onnxruntime-web";
import type { Files } from "../core/storage.ts";
import { WEIGHTS_FILE } from "../graphs/builder.ts";
import { readGraph } from "./prepare.ts";
import { type OpenGraph, type OpenSession, wrapSession } from "./session.ts";

export interface WebRuntime {
  ort: typeof Ort;
  provider: "wasm" | "webgpu";
  /** Our own copies. Left unset, they would be fetched from a CDN. */
  paths: { mjs: string; wasm: string };
}

export function webGraphs({ ort, provider, paths }: WebRuntime, threads: number): OpenGraph {
  ort.env.wasm.wasmPaths = paths;
  ort.env.wasm.numThreads = threads;
  ort.env.logLevel = "error";
  return async (graph, weights) => {
    const session = await ort.InferenceSession.create(graph, {
      executionProviders: [provider],
      externalData: [{ path: WEIGHTS_FILE, data: weights }],
      logSeverityLevel: 3,
    });
    return wrapSession(ort.Tensor, session);
  };
}

export function webSessions(runtime: WebRuntime, files: Files, threads: number): OpenSession {
  const open = webGraphs(runtime, threads);
  return async (prepared, graph, edited) =>
    open(edited ?? (await readGraph(files, prepared, graph)), await readGraph(files, prepared, graph, WEIGHTS_FILE));
}
