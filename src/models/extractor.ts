import { at } from "../core/lists.ts";
import type { Extract, Extractor } from "../core/models.ts";
import type { Encoder } from "./onnx-encoder.ts";
import type { Encoded, Tokenizer } from "./tokenizer.ts";

/** The length that the model was trained on. */
const EXTRACTOR_TOKENS = 384;
const LONGEST_ANSWER_TOKENS = 30;

/** `logits` has a start and an end for each token. Those of the first token stand for "no answer". */
function bestSpan(tokenizer: Tokenizer, { ids, last }: Encoded, logits: Float32Array): Extract {
  const scoreOf = (start: number, end: number) => at(logits, 2 * start) + at(logits, 2 * end + 1);
  let best = { start: 0, end: -1, score: -Infinity };
  for (let start = last; start < ids.length - 1; start++) {
    for (let end = start; end < Math.min(start + LONGEST_ANSWER_TOKENS, ids.length - 1); end++) {
      if (scoreOf(start, end) > best.score) best = { start, end, score: scoreOf(start, end) };
    }
  }
  return { text: tokenizer.decode(ids.slice(best.start, best.end + 1)).trim(), margin: best.score - scoreOf(0, 0) };
}

export function createExtractor(encoder: Encoder, tokenizer: Tokenizer, fingerprint: string): Extractor {
  return {
    fingerprint,
    async extract(question, texts) {
      const encoded = texts.map((text) => tokenizer.pair(EXTRACTOR_TOKENS, question, text));
      return (await encoder(["extract"], encoded)).map((logits, i) => bestSpan(tokenizer, at(encoded, i), logits));
    },
  };
}
