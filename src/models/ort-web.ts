import type * as Ort from "onnxruntime-web";
import type { Files } from "../core/storage.ts";
import { WEIGHTS_FILE } from "../graphs/builder.ts";
import { GRAPH_FILE, readPrepared } from "./prepare.ts";
import { type OpenSession, wrapSession } from "./session.ts";

export interface WebRuntime {
  ort: typeof Ort;
  provider: "wasm" | "webgpu";
  /** Our own copies. Left unset, they would be fetched from a CDN. */
  paths: { mjs: string; wasm: string };
}

export function webSessions({ ort, provider, paths }: WebRuntime, files: Files, threads: number): OpenSession {
  ort.env.wasm.wasmPaths = paths;
  ort.env.wasm.numThreads = threads;
  ort.env.logLevel = "error";
  return async (prepared, graph) => {
    const bytes = async (name: string) =>
      new Uint8Array(await (await readPrepared(files, prepared, `${graph}/${name}`)).arrayBuffer());
    const session = await ort.InferenceSession.create(await bytes(GRAPH_FILE), {
      executionProviders: [provider],
      externalData: [{ path: WEIGHTS_FILE, data: await bytes(WEIGHTS_FILE) }],
      logSeverityLevel: 3,
    });
    return wrapSession(ort.Tensor, session);
  };
}
