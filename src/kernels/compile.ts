/** Runs when the app is built: the app holds only the compiled kernels. */
import { fileURLToPath } from "node:url";
import type { Plugin } from "vite";
import { lazyEach } from "../core/task.ts";
import { type Build, MOST_PAGES } from "./builds.ts";

const SOURCE = fileURLToPath(new URL("assembly/index.ts", import.meta.url));
const PREFIX = "virtual:kernels/";

export const compileKernels = lazyEach(async (build: Build) => {
  const { main } = await import("assemblyscript/asc");
  let binary = new Uint8Array();
  const features = ["simd", "threads", ...(build === "relaxed" ? ["relaxed-simd"] : [])];
  const memory = ["--importMemory", "--sharedMemory", "--initialMemory", "1", "--maximumMemory", `${MOST_PAGES}`];
  const { error, stderr } = await main(
    [SOURCE, "-O3", "--runtime", "stub", "--enable", features.join(), ...memory, "--outFile", "kernels.wasm"],
    {
      writeFile(_, contents) {
        binary = Uint8Array.from(contents as Uint8Array);
      },
    },
  );
  if (error) throw new Error(`The kernels do not compile.\n${stderr}`);
  return binary;
});

/** Gives each build's bytes as the module `virtual:kernels/BUILD`. */
export function kernelsPlugin(): Plugin {
  return {
    name: "kernels",
    resolveId: (id) => (id.startsWith(PREFIX) ? `\0${id}` : undefined),
    async load(id) {
      if (!id.startsWith(`\0${PREFIX}`)) return undefined;
      return `export default Uint8Array.of(${await compileKernels(id.slice(PREFIX.length + 1) as Build)});`;
    },
  };
}
