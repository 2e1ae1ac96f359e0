import { at } from "../core/lists.ts";
import type { AdaptableDecoder, Generator, Read } from "../core/models.ts";
import type { Adaptable } from "../core/policy.ts";
import type { LlamaConfig } from "../graphs/llama.ts";
import { checkFit } from "../graphs/lora.ts";
import type { ModelSpec } from "./catalogue.ts";
import { createGenerator } from "./generator.ts";
import { follow, rollOut } from "./rollout.ts";
import type { Tokenizer } from "./tokenizer.ts";

interface Base extends Pick<Generator, "fingerprint" | "contextTokens"> {
  config: LlamaConfig;
  model: ModelSpec;
}

export function createAdaptable(decoder: AdaptableDecoder, tokenizer: Tokenizer, base: Base): Adaptable {
  const { fingerprint, contextTokens, config, model } = base;
  return {
    base: { id: model.id, weights: model.files["model.safetensors"].sha256 ?? model.revision },
    adapted(adapter) {
      checkFit(adapter.tensors, config);
      const branches = async (reads: Read[]) => {
        const traces = reads.map((read) => ({ ...read, states: 0 }));
        return (await decoder.trace(adapter, traces)).map(({ logits }) => logits);
      };
      const logits = async (tokens: number[], count: number) => at(await branches([{ tokens, count }]), 0);
      const identity = { fingerprint: `${fingerprint}+${adapter.fingerprint}`, contextTokens };
      return createGenerator({ branches, logits }, tokenizer, identity);
    },
    follow: (adapter, prompt, text) => follow((reads) => decoder.trace(adapter, reads), tokenizer, prompt, text),
    rollOut: (adapter, prompts, sampling, task = {}) =>
      rollOut((reads) => decoder.trace(adapter, reads), tokenizer, prompts, sampling, task),
  };
}
