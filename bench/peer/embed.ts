import { env, pipeline } from "@huggingface/transformers";
import mjs from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url";
import wasm from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url";
import { chunks } from "../../src/core/lists.ts";
import { hubPath } from "../../src/models/catalogue.ts";
import { PEER_MODEL, type PeerSetting, WARM_UP } from "./setting.ts";

/** Passages a second for the stock pipeline in q8. Only the addresses of its files are changed. */
async function embed(texts: string[], { batch, threads }: PeerSetting): Promise<number> {
  env.remoteHost = `${location.origin}/peer-models/`;
  env.remotePathTemplate = hubPath(PEER_MODEL, "");
  env.useBrowserCache = false;
  Object.assign(env.backends.onnx.wasm ?? {}, { wasmPaths: { mjs, wasm } }, threads && { numThreads: threads });
  const extract = await pipeline("feature-extraction", PEER_MODEL.id, { dtype: "q8" });
  // The model is meant for 256 tokens, which is all that we read. The pipeline would go on to 512.
  extract.tokenizer.config.model_max_length = 256;
  const run = (group: string[]) => extract(group, { pooling: "mean", normalize: true });
  for (const text of texts.slice(0, WARM_UP)) await run([text]);
  const started = performance.now();
  for (const group of chunks(texts, batch)) await run(group);
  return texts.length / ((performance.now() - started) / 1000);
}

declare global {
  var peerEmbed: typeof embed;
}
globalThis.peerEmbed = embed;
