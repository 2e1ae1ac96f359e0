import type { InferenceSession, Tensor } from "onnxruntime-web";
import type { Tensors } from "../core/models.ts";
import type { Prepared } from "./prepare.ts";

export type Feeds = Record<string, { data: Float32Array | Int32Array; dims: number[] }>;

/** Where long-lived feeds are kept. */
export interface Space {
  take(length: number): Float32Array;
  giveBack(values: Float32Array): void;
}

export interface Session {
  /** Runs a graph. Feeds that the graph does not declare are ignored. */
  (feeds: Feeds): Promise<Record<string, Float32Array>>;
  /** Memory that it reads in place, if it would copy a feed from any other. */
  space?: Space;
}

/** `edited` takes the place of the stored graph, over the same weights. */
export type OpenSession = (prepared: Prepared, graph: string, edited?: Uint8Array) => Promise<Session>;

/** Opens a graph held in memory. `weights` is the content of its `WEIGHTS_FILE`. */
export type OpenGraph = (graph: Uint8Array, weights: Uint8Array) => Promise<Session>;

/** The part of the interface that onnxruntime-web and onnxruntime-node share. */
export function wrapSession(makeTensor: typeof Tensor, session: InferenceSession): Session {
  const declared = new Set(session.inputNames);
  return async (feeds) => {
    const inputs = Object.entries(feeds)
      .filter(([name]) => declared.has(name))
      .map(([name, { data, dims }]) => [
        name,
        new makeTensor(data instanceof Int32Array ? "int32" : "float32", data, dims),
      ]);
    const outputs = await session.run(Object.fromEntries(inputs));
    return Object.fromEntries(Object.entries(outputs).map(([name, { data }]) => [name, data as Float32Array]));
  };
}

export function feedsOf(tensors: Tensors, prefix = ""): Feeds {
  return Object.fromEntries(
    Object.entries(tensors).map(([name, { data, shape }]) => [prefix + name, { data, dims: shape }]),
  );
}

export function integers(values: ArrayLike<number>): Feeds[string] {
  return { data: Int32Array.from(values), dims: [values.length] };
}
