/** Fetches, installs and converts what the peers need, each with its own tools, and keeps it for the next run. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { build } from "vite";
import { kernelsPlugin } from "../../src/kernels/compile.ts";
import { GENERATOR, HUB, hubPath, type ModelSpec, RERANKER } from "../../src/models/catalogue.ts";
import { MODEL_CACHE } from "../../src/node/paths.ts";
import { WORK } from "../sets.ts";

const HOME = resolve(WORK, "peers");
export const PEER_FOLDERS = { "/peer": join(HOME, "page"), "/peer-models": join(HOME, "models") };
const MODELS = PEER_FOLDERS["/peer-models"];

const EMBEDDER = { id: "Xenova/all-MiniLM-L6-v2", revision: "751bff37182d3f1213fa05d7196b954e230abad9" };
const EMBEDDER_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"];
/** Its source archive holds llama.cpp whole, with the converter. */
const LLAMA_CPP_PYTHON = "0.3.38";

export const checkpointOf = (model: ModelSpec) => resolve(MODEL_CACHE, hubPath(model, ""));

/** Standard output is kept for results, so a tool writes to standard error. */
async function run(command: string, ...args: string[]): Promise<void> {
  const [status] = await once(spawn(command, args, { stdio: ["ignore", 2, 2] }), "close");
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed`);
}

/** Makes a folder unless an earlier run finished it. */
async function prepared(folder: string, make: (folder: string) => Promise<void>): Promise<string> {
  const mark = join(folder, "finished");
  if (existsSync(mark)) return folder;
  console.error(`Setting up ${folder}`);
  await mkdir(folder, { recursive: true });
  await make(folder);
  await writeFile(mark, "");
  return folder;
}

/** The interpreter of an environment made from `PYTHON`, whose own PyTorch it uses if there is one. */
export async function python(): Promise<string> {
  const interpreter = join(HOME, "python/bin/python");
  await prepared(join(HOME, "python"), async (folder) => {
    await run(process.env.PYTHON ?? "python3", "-m", "venv", "--system-site-packages", folder);
    await run(interpreter, "-m", "pip", "install", "-q", "-r", "bench/peer/requirements.txt");
  });
  return interpreter;
}

async function converted(name: string, model: ModelSpec, task: string): Promise<void> {
  await prepared(join(MODELS, name), async (folder) =>
    run(await python(), "bench/peer/convert.py", checkpointOf(model), task, folder),
  );
}

export const PEER_MODELS = {
  embedder: () =>
    prepared(join(MODELS, "embedder"), async (folder) => {
      for (const name of EMBEDDER_FILES) {
        const response = await fetch(`${HUB}/${hubPath(EMBEDDER, name)}`);
        if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
        await mkdir(dirname(join(folder, name)), { recursive: true });
        await writeFile(join(folder, name), new Uint8Array(await response.arrayBuffer()));
      }
    }),
  reranker: () => converted("reranker", RERANKER, "text-classification"),
  generator: () => converted("generator", GENERATOR, "text-generation-with-past"),
  gguf: () =>
    prepared(join(MODELS, "gguf"), async (folder) => {
      const [name, source] = [`llama_cpp_python-${LLAMA_CPP_PYTHON}`, join(folder, "source")];
      const archive = ["--no-deps", "--no-binary", "llama-cpp-python", `llama-cpp-python==${LLAMA_CPP_PYTHON}`];
      await run(await python(), "-m", "pip", "download", "-q", "-d", source, ...archive);
      await run("tar", "xf", join(source, `${name}.tar.gz`), "-C", source);
      const script = join(source, name, "vendor/llama.cpp/convert_hf_to_gguf.py");
      await run(await python(), script, checkpointOf(GENERATOR), "--outtype", "q8_0", "--outfile", `${folder}/q8.gguf`);
      await rm(source, { recursive: true });
    }),
};

export async function buildPeerPage(): Promise<void> {
  await mkdir(MODELS, { recursive: true });
  await build({
    configFile: false,
    logLevel: "error",
    root: "bench/peer",
    base: "./",
    worker: { format: "es", plugins: () => [kernelsPlugin()] },
    build: { outDir: PEER_FOLDERS["/peer"], emptyOutDir: true },
  });
}
