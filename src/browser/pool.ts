import { at } from "../core/lists.ts";
import type { Encoder } from "../models/onnx-encoder.ts";

/** With a second text always waiting, a worker never idles while a result travels. */
const IN_FLIGHT = 2;

/** Shares texts among single-thread workers, which is faster on a CPU than threads within one text. */
export function pooled(encoders: Encoder[]): Encoder {
  if (encoders.length === 1) return at(encoders, 0);
  return async (graphs, texts, adapter) => {
    const results = new Array<Float32Array>(texts.length);
    // Longest first, so that the workers finish together.
    const waiting = [...texts.keys()].sort((a, b) => at(texts, a).ids.length - at(texts, b).ids.length);
    const lane = async (encoder: Encoder) => {
      for (let i = waiting.pop(); i !== undefined; i = waiting.pop())
        results[i] = at(await encoder(graphs, [at(texts, i)], adapter), 0);
    };
    await Promise.all(Array.from({ length: IN_FLIGHT }, () => encoders.map(lane)).flat());
    return results;
  };
}
