import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { ranked } from "./lists.ts";

/** Draws from [0, 1). */
export type Random = () => number;

export function seeded(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // Nearby seeds start out alike. A jump leaves that stretch behind.
  generator.jump();
  return () => uniformFloat64(generator);
}

export function shuffled<T>(items: Iterable<T>, random: Random): T[] {
  return ranked(items, random);
}
