import type { ModelSource } from "../models/download.ts";

export interface Settings {
  collection: string;
  source: ModelSource;
  /** `auto`, or the hub id of a catalogued ONNX generator. */
  generator: string;
  /** `any` accepts a software adapter too, which is far slower than WASM and serves only to check results. */
  gpu: "auto" | "off" | "any";
}
