import { InferenceSession, Tensor } from "onnxruntime-node";
import { WEIGHTS_FILE } from "../graphs/builder.ts";
import { GRAPH_FILE } from "./prepare.ts";
import { type OpenGraph, type OpenSession, wrapSession } from "./session.ts";

function options(threads: number): InferenceSession.SessionOptions {
  return {
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    extra: {
      session: {
        // Each session has its own threads. Idle ones must not spin while another session runs.
        force_spinning_stop: "1",
        // On x64 without VNNI, products of int8 weights can saturate. This has them stored unsigned there.
        x64quantprecision: "1",
      },
    },
  };
}

/** Opens graphs under `root` on the CPU, with their weights mapped from disk. */
export function nodeSessions(root: string, threads: number): OpenSession {
  return async ({ folder }, graph) =>
    wrapSession(Tensor, await InferenceSession.create(`${root}/${folder}/${graph}/${GRAPH_FILE}`, options(threads)));
}

export function nodeGraphs(threads: number): OpenGraph {
  return async (graph, weights) => {
    const externalData = [{ path: WEIGHTS_FILE, data: weights }];
    return wrapSession(Tensor, await InferenceSession.create(graph, { ...options(threads), externalData }));
  };
}
