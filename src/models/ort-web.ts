import type * as Ort from "onnxruntime-web";
import type { Files } from "../core/storage.ts";
import { createQueue } from "../core/task.ts";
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
  // The WebGPU build is suspended while it waits for the device, and fails if any other session enters it meanwhile.
  const inTurn = createQueue();
  return async (graph, weights) => {
    const externalData = [{ path: WEIGHTS_FILE, data: weights }];
    const options = { executionProviders: [provider], externalData, logSeverityLevel: 3 } as const;
    const session = wrapSession(ort.Tensor, await inTurn(() => ort.InferenceSession.create(graph, options)));
    return (feeds) => inTurn(() => session(feeds));
  };
}

export function webSessions(runtime: WebRuntime, files: Files, threads: number): OpenSession {
  const open = webGraphs(runtime, threads);
  return async (prepared, graph, edited) =>
    open(edited ?? (await readGraph(files, prepared, graph)), await readGraph(files, prepared, graph, WEIGHTS_FILE));
}
