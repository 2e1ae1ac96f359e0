import { lazy } from "../../src/core/task.ts";
import { nodeGraphs } from "../../src/models/ort-node.ts";
import { productRate } from "../peer/product.ts";
import { CORES, type Row, type Track } from "./track.ts";

/** Operations in a token's matrix products: twice the weights outside the embeddings. */
export const OPERATIONS = {
  miniLm: 2 * 6 * 12 * 384 ** 2,
  generator: 2 * 32 * 960 * (2 * 960 + 2 * 320 + 3 * 2560),
  /** For each token that is written or scored. */
  vocabulary: 2 * 960 * 49152,
};

export const nativeCeiling = lazy(() => productRate(nodeGraphs(CORES)));

let inBrowser: { ours: number; onnxRuntime: number } | undefined;

export async function browserCeilings(track: Track) {
  inBrowser ??= {
    ours: await track.withPeer("ceiling", (page) => page.ours(CORES)),
    onnxRuntime: await track.withPeer("ceiling", (page) => page.onnxRuntime(CORES)),
  };
  return inBrowser;
}

/** A stage in Chromium as a share of the matrix product's best rate there: with our kernels, and with ONNX Runtime's. */
export async function shareRow(track: Track, stage: string, operations: number, ms: number): Promise<Row> {
  const [rate, { ours, onnxRuntime }] = [(1000 * operations) / ms, await browserCeilings(track)];
  const shares = { share: rate / Math.max(ours, onnxRuntime), shareOfOnnxRuntime: rate / onnxRuntime };
  return { name: `share-${stage}`, gigaOperations: rate / 1e9, ...shares };
}

export async function* ceiling(track: Track): AsyncGenerator<Row> {
  const { ours, onnxRuntime: peer } = await browserCeilings(track);
  const native = (await nativeCeiling()) / 1e9;
  yield { name: "ceiling", ours: ours / 1e9, peer: peer / 1e9, ratio: ours / peer, unit: "G operations/s", native };
}
