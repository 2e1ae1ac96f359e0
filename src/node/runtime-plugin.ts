import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { packageFolder } from "./paths.ts";

const RUNTIME = "onnxruntime-node";

/**
 * Puts ONNX Runtime in the built package. As a dependency, its install script would fetch CUDA libraries that nothing here
 * uses, and fail the whole install wherever NuGet cannot be reached. transformers.js depends on it too, and so is bundled.
 */
export const runtimePlugin: Plugin = {
  name: RUNTIME,
  config: () => ({
    ssr: { noExternal: ["@huggingface/transformers", "onnxruntime-common"], external: [RUNTIME, "sharp"] },
  }),
  writeBundle({ dir = "" }) {
    for (const name of [RUNTIME, "onnxruntime-common"]) {
      const filter = (path: string) => !/_providers_|\.map$/.test(path);
      cpSync(packageFolder(name), join(dir, "node_modules", name), { recursive: true, filter });
    }
  },
};
