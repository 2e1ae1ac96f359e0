export const PEER_MODEL = {
  id: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  files: ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"],
};

export interface PeerSetting {
  batch: number;
  /** Left out, the library chooses. */
  threads?: number;
}

/** Passages that each side embeds before it is timed, so that its WASM has been compiled. */
export const WARM_UP = 32;
