import { STYLES } from "../answer/prompts.ts";
import type { Adapter, Decoding, Generator } from "../core/models.ts";
import type { AskOptions, Engine } from "./engine.ts";

/** A penalty on repeats also punishes copying a name twice. An adapter is trained without one, and its reward does that job. */
export const ALIGNED_DECODING: Decoding = { ...STYLES.long.decoding, repetitionPenalty: undefined };

/** The collection's adapter, if it is switched on and was trained for this generator. */
export async function adapterInUse({ collection }: Engine, { adaptable }: Generator): Promise<Adapter | undefined> {
  const held = await collection.learned.aligned();
  return held?.on && held.base.weights === adaptable?.base.weights ? held.adapter : undefined;
}

/** What writes long answers. Short ones, gains and pseudo-passages never see the adapter. */
export async function longWriter(engine: Engine, options: Pick<AskOptions, "adapter">) {
  const plain = await engine.models.generator();
  const adapter = options.adapter ?? (await adapterInUse(engine, plain));
  if (!adapter || !plain.adaptable) return { generator: plain, decoding: STYLES.long.decoding, aligned: false };
  return { generator: plain.adaptable.adapted(adapter), decoding: ALIGNED_DECODING, aligned: true };
}
