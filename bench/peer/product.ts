import { GraphBuilder } from "../../src/graphs/builder.ts";
import { storeMatrix } from "../../src/graphs/linear.ts";
import type { OpenGraph } from "../../src/models/session.ts";

const [ROWS, WIDTH, LAYERS, RUNS] = [256, 1536, 4, 20];

/** A runtime's best rate, in operations a second, over a chain of int8 matrix products whose weights stay in cache. */
export async function productRate(open: OpenGraph): Promise<number> {
  const weights = new Uint8Array((LAYERS + 1) * WIDTH ** 2);
  const graph = new GraphBuilder(async (bytes, position) => weights.set(bytes, position));
  const waves = (length: number) => Float32Array.from({ length }, (_, i) => Math.sin(i * i) / 30);
  let x = graph.input("x", "float", [ROWS, WIDTH]);
  for (let layer = 0; layer < LAYERS; layer++)
    x = (await storeMatrix(graph, { data: waves(WIDTH ** 2), shape: [WIDTH, WIDTH] }, "int8")).apply(x);
  graph.output("y", x);
  const [session, feeds] = [
    await open(graph.finish(), weights),
    { x: { data: waves(ROWS * WIDTH), dims: [ROWS, WIDTH] } },
  ];
  let best = Infinity;
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now();
    await session(feeds);
    best = Math.min(best, performance.now() - started);
  }
  return (2 * ROWS * WIDTH ** 2 * LAYERS * 1000) / best;
}
