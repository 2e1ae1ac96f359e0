import { at } from "../core/lists.ts";
import { GraphBuilder } from "../graphs/builder.ts";

/**
 * jax-js traces fixed shapes. A size that should vary is traced as one of these primes, which divide no real width,
 * and each multiple of one is then computed from the input when the graph runs. One graph so serves every length.
 */
export const VARYING = [10007, 10009, 10037] as const;

export class VaryingGraph extends GraphBuilder {
  /** For each prime, the value that holds its real size. */
  private readonly sizes = new Map<number, string>();

  /** A float input. It has to be declared before any size that it gives is used. */
  varyingInput(name: string, shape: number[]): string {
    const varies = (size: number) => VARYING.some((prime) => prime === size);
    this.input(
      name,
      "float",
      shape.map((size) => (varies(size) ? `size ${size}` : size)),
    );
    for (const [axis, size] of shape.entries()) {
      if (varies(size) && !this.sizes.has(size))
        this.sizes.set(size, this.op("Shape", [name], { start: axis, end: axis + 1 }));
    }
    return name;
  }

  override integers(values: number[]): string {
    const primeOf = (size: number) => this.sizes.keys().find((prime) => size > 0 && size % prime === 0);
    if (!values.some(primeOf)) return super.integers(values);
    if (values.length > 1) {
      const each = values.map((size) => this.integers([size]));
      return this.op("Concat", each, { axis: 0 });
    }
    const prime = primeOf(at(values, 0))!;
    return this.op("Mul", [this.sizes.get(prime)!, this.integers([at(values, 0) / prime])]);
  }
}
