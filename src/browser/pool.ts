import { at } from "../core/lists.ts";
import type { Tensors } from "../core/models.ts";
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

/** An adapter is a megabyte, so a worker is sent it only when it differs from the last for the same graphs. */
export function sendingOnce(encoder: Encoder): Encoder {
  const sent = new Map<string, Tensors | undefined>();
  return (graphs, texts, adapter) => {
    const isNew = sent.get(graphs.join()) !== adapter;
    sent.set(graphs.join(), adapter);
    return encoder(graphs, texts, isNew ? adapter : undefined);
  };
}

/** The worker's side of `sendingOnce`. */
export function remembering(encoder: Encoder): Encoder {
  const held = new Map<string, Tensors>();
  return (graphs, texts, adapter) => {
    if (adapter) held.set(graphs.join(), adapter);
    return encoder(graphs, texts, held.get(graphs.join()));
  };
}
