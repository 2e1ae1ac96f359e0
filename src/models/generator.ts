import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { Decoder, Generator } from "../core/models.ts";
import { argmax } from "../core/numbers.ts";
import { throwIfAborted } from "../core/task.ts";
import type { Tokenizer } from "./tokenizer.ts";

function penalise(logits: Float32Array, written: number[], penalty: number): void {
  for (const token of new Set(written)) logits[token]! *= logits[token]! > 0 ? 1 / penalty : penalty;
}

/** Prompts and decoding, the same over either back end. */
export function createGenerator(
  decoder: Decoder,
  tokenizer: Tokenizer,
  { fingerprint, contextTokens }: Pick<Generator, "fingerprint" | "contextTokens">,
): Generator {
  const logits: Generator["logits"] = async (tokens, count) => {
    if (tokens.length <= contextTokens) return decoder.logits(tokens, count);
    throw new GainfulError("limit", `That needs ${tokens.length} tokens, and the model reads ${contextTokens}.`);
  };
  return {
    fingerprint,
    contextTokens,
    logits,
    tokenize: (text) => tokenizer.encode(text),
    prompt: (messages) => tokenizer.chat(messages),
    async generate(prompt, { maxTokens, oneLine, repetitionPenalty }, task = {}) {
      const written: number[] = [];
      let text = "";
      while (written.length < maxTokens) {
        throwIfAborted(task);
        const next = at(await logits([...prompt, ...written], 1), 0);
        if (repetitionPenalty) penalise(next, written, repetitionPenalty);
        const token = argmax(next);
        if (tokenizer.stops.has(token)) break;
        written.push(token);
        // A character may span tokens. Until its last arrives, it decodes as a replacement mark.
        text = tokenizer
          .decode(written)
          .trimStart()
          .replace(/\uFFFD+$/, "");
        if (oneLine && text.includes("\n")) return text.slice(0, text.indexOf("\n")).trimEnd();
        await task.report?.(text);
      }
      return text.trimEnd();
    },
  };
}
