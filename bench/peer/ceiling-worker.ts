import { serve } from "../../src/browser/bridge.ts";
import { startTeam } from "../../src/browser/kernel-team.ts";
import { blobReader } from "../../src/core/storage.ts";
import { openProgram } from "../../src/kernels/program.ts";
import { WASM_RUNTIME } from "../../src/models/ort-wasm.ts";
import { webGraphs } from "../../src/models/ort-web.ts";
import { productRate } from "./product.ts";

const HELPERS_START_MS = 500;

const rates = {
  async ours(threads: number) {
    const team = await startTeam(threads);
    await new Promise((resolve) => setTimeout(resolve, HELPERS_START_MS));
    return productRate(async (graph, weights) => {
      const run = await openProgram(team, graph, blobReader(new Blob([weights.slice()])));
      return async (feeds) => run(feeds);
    });
  },
  onnxRuntime: (threads: number) => productRate(webGraphs(WASM_RUNTIME, threads)),
};
export type Rates = typeof rates;

serve(rates);
