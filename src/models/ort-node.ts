import { InferenceSession, Tensor } from "onnxruntime-node";
import { lazy } from "../core/task.ts";
import { GraphBuilder, WEIGHTS_FILE } from "../graphs/builder.ts";
import { withOpenShapes } from "../graphs/llama-parts.ts";
import { GRAPH_FILE } from "./prepare.ts";
import { type OpenGraph, type OpenSession, wrapSession } from "./session.ts";

const PROBE_WIDTH = 64;

/** `weights` is the content of the `WEIGHTS_FILE` of a graph in memory, or the folder that has it. */
async function open(graph: string | Uint8Array, threads: number, unsigned: boolean, weights?: Uint8Array | string) {
  const folder = typeof weights === "string" && { model_external_initializers_file_folder_path: weights };
  const options = {
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    ...(weights instanceof Uint8Array && { externalData: [{ path: WEIGHTS_FILE, data: weights }] }),
    // Each session has its own threads. Idle ones must not spin while another session runs.
    extra: { session: { force_spinning_stop: "1", x64quantprecision: unsigned ? "1" : "0", ...folder } },
  } satisfies InferenceSession.SessionOptions;
  return wrapSession(Tensor, await InferenceSession.create(graph as string, options));
}

/**
 * Whether this processor's products of signed int8 weights saturate, as they do on x64 without VNNI. Unsigned weights
 * cure that and take twice the time, and ONNX Runtime would also use them on some processors that have no need.
 */
const saturates = lazy(async () => {
  const graph = new GraphBuilder(async () => {});
  const [one, shape] = [graph.scalar(1), [PROBE_WIDTH, PROBE_WIDTH]];
  const bytes = graph.op("QuantizeLinear", [graph.input("x", "float", shape), one]);
  const weights = graph.constant(new Int8Array(PROBE_WIDTH ** 2).fill(127), shape);
  graph.output("y", graph.op("MatMulIntegerToFloat", [bytes, weights, one, one]));
  const session = await open(graph.finish(), 1, false);
  const { y } = await session({ x: { data: new Float32Array(PROBE_WIDTH ** 2).fill(255), dims: shape } });
  return !y?.every((value) => value === PROBE_WIDTH * 255 * 127);
});

/** Opens graphs under `root` on the CPU, with their weights mapped from disk. */
export function nodeSessions(root: string, threads: number): OpenSession {
  return async ({ folder }, graph, edited) => {
    const path = `${root}/${folder}/${graph}`;
    return open(edited ? withOpenShapes(edited) : `${path}/${GRAPH_FILE}`, threads, await saturates(), edited && path);
  };
}

export function nodeGraphs(threads: number): OpenGraph {
  return async (graph, weights) => open(graph, threads, await saturates(), weights);
}
