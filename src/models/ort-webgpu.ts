import mjs from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url";
import wasm from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url";
import * as ort from "onnxruntime-web/webgpu";
import type { WebRuntime } from "./ort-web.ts";

export const WEBGPU_RUNTIME: WebRuntime = { ort, provider: "webgpu", paths: { mjs, wasm } };
