/** Runs when the app is built: the app holds only the compiled kernels. */
import { join } from "node:path";
import type { Plugin } from "vite";
import { lazyEach } from "../core/task.ts";
import { type Build, MOST_PAGES } from "./builds.ts";

const PREFIX = "virtual:kernels/";

/** Compiles a file of `assembly/`, which is written in AssemblyScript's subset of TypeScript. */
export async function compile(name: string, features: string[], options: string[]): Promise<Uint8Array<ArrayBuffer>> {
  const { main } = await import("assemblyscript/asc");
  const source = join(import.meta.dirname, "assembly", name);
  let binary = new Uint8Array();
  const { error, stderr } = await main(
    [
      source,
      "-O3",
      "--runtime",
      "stub",
      "--enable",
      features.join(),
      "--initialMemory",
      "1",
      ...options,
      "--outFile",
      "kernels.wasm",
    ],
    {
      writeFile(_, contents) {
        binary = Uint8Array.from(contents as Uint8Array);
      },
    },
  );
  if (error) throw new Error(`The kernels do not compile.\n${stderr}`);
  return binary;
}

export const compileKernels = lazyEach((build: Build) => {
  const features = ["simd", "threads", ...(build === "relaxed" ? ["relaxed-simd"] : [])];
  return compile("index.ts", features, ["--importMemory", "--sharedMemory", "--maximumMemory", `${MOST_PAGES}`]);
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
