import { at } from "../core/lists.ts";
import { mean } from "../core/numbers.ts";
import type { WebLlmEngine } from "./webllm-engine.ts";

/** The ways of reusing the cache that give right logits on this device. */
export interface Shortcuts {
  rollBack: boolean;
  /** A pass of several tokens onto a cache that is not empty. */
  append: boolean;
}

/** Ids that any vocabulary has. One short of a cache page, so that the rollback crosses a page's edge. */
const TOKENS = Array.from({ length: 15 }, (_, i) => 300 + 41 * i);
const HEAD = 5;
const [NEXT, DETOUR] = [279, 323];
/** A share of the logits' spread that leaves room for half precision. A false alarm costs only speed. */
const TOLERANCE = 0.03;

/** False on NaN too. */
function agree(found: Float32Array, expected: Float32Array): boolean {
  const values = Array.from(expected);
  const centre = mean(values);
  const spread = mean(values.map((value) => Math.abs(value - centre)));
  return mean(values.map((value, i) => Math.abs(value - at(found, i)))) <= TOLERANCE * spread;
}

/** Checks each shortcut against a pass onto an empty cache and single steps. Leaves the cache in any state. */
export async function probeShortcuts(engine: WebLlmEngine): Promise<Shortcuts> {
  await engine.reset();
  const whole = await engine.forward(TOKENS);
  const next = await engine.forward([NEXT]);
  await engine.forward([DETOUR]);
  const rollBack = engine.rollBack(2) && agree(await engine.forward([NEXT]), next);

  await engine.reset();
  await engine.forward(TOKENS.slice(0, HEAD));
  return { rollBack, append: agree(await engine.forward(TOKENS.slice(HEAD)), whole) };
}
