import { serve } from "../src/browser/bridge.ts";
import type { WebLlmService } from "../src/browser/network-services.ts";
import type { Decoder } from "../src/core/models.ts";
import { openWebLlmDecoder } from "../src/models/webllm-decoder.ts";

let decoder: Decoder;

serve<WebLlmService>({
  async open(model, source, task) {
    decoder = await openWebLlmDecoder(model, source, task);
  },
  logits: (tokens, count) => decoder.logits(tokens, count),
});
