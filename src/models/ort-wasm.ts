import mjs from "onnxruntime-web/ort-wasm-simd-threaded.mjs?url";
import wasm from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import * as ort from "onnxruntime-web/wasm";
import type { WebRuntime } from "./ort-web.ts";

/** The WebGPU build runs on a CPU too, but it is slower there and twice the size. */
export const WASM_RUNTIME: WebRuntime = { ort, provider: "wasm", paths: { mjs, wasm } };
