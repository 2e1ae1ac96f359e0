/** Stock wllama on the CPU, with the generator in Q8_0. */
import { Wllama } from "@wllama/wllama/esm/index.js";
import wasm from "@wllama/wllama/esm/wasm/wllama.wasm?url";

const wllama = new Wllama({ default: new URL(wasm, location.href).href }, { suppressNativeLog: true });

/** Without `threads`, the library chooses. */
export async function open(threads?: number, batch?: number): Promise<void> {
  const model = await (await fetch("/peer-models/gguf/q8.gguf")).blob();
  await wllama.loadModel([model], { n_ctx: 2048, n_gpu_layers: 0, n_threads: threads, n_ubatch: batch });
}

/** Writes `count` tokens, and returns how many it read and wrote. */
export async function generate({ text }: { text: string }, count: number): Promise<number> {
  const settings = { max_tokens: count, temperature: 0, ignore_eos: true };
  return (await wllama.createCompletion({ prompt: text, ...settings })).usage.total_tokens;
}
