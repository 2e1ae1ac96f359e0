import { at } from "../core/lists.ts";
import type { Weights } from "./safetensors.ts";

/** The names of the two factors whose product, B x A, is added to a layer's weight. */
export function factorNames(layer: string): { a: string; b: string } {
  return { a: `${layer}.lora_A.weight`, b: `${layer}.lora_B.weight` };
}

/** `base` with trained layers swapped in: a tensor of the same name replaces, and low-rank factors add. */
export function withAdapter(base: Weights, adapter: Weights): Weights {
  return {
    names: base.names,
    async read(name) {
      if (adapter.names.includes(name)) return adapter.read(name);
      const tensor = await base.read(name);
      const factors = factorNames(name.replace(/\.weight$/, ""));
      if (!adapter.names.includes(factors.a)) return tensor;
      const [a, b] = [await adapter.read(factors.a), await adapter.read(factors.b)];
      const [rank, width] = [at(a.shape, 0), at(a.shape, 1)];
      b.data.forEach((factor, i) => {
        const [row, source] = [Math.floor(i / rank) * width, (i % rank) * width];
        for (let column = 0; column < width; column++) tensor.data[row + column]! += factor * a.data[source + column]!;
      });
      return tensor;
    },
  };
}
