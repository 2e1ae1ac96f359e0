import type { Languages, Models } from "../core/models.ts";
import { lazy, lazyEach } from "../core/task.ts";
import { Ladder, type LadderState } from "./ladder.ts";
import type { Settings } from "./settings.ts";
import { fetchAdapter } from "./shipped-adapters.ts";
import { Trainer } from "./trainer.ts";

export type LadderStates = Partial<Record<"encoders" | "checkers" | "generator", LadderState>>;
type Show = (states: LadderStates) => void;

/** The models of a page. `proceed` agrees to the downloads that are waiting, and tries again whatever failed. */
export function browserModels(settings: Settings, languages: Languages, show: Show, attended = true) {
  const trainer = new Trainer(settings);
  const ladders = lazy(async () => {
    const rungs = await (await import("./rungs.ts")).chooseRungs(settings, languages);
    return {
      encoders: new Ladder(rungs.encoders, (encoders) => show({ encoders }), attended),
      checkers: new Ladder(rungs.checkers, (checkers) => show({ checkers }), attended),
      generator: new Ladder(rungs.generators, (generator) => show({ generator }), attended),
    };
  });
  const models: Models = {
    embedder: async () => (await (await ladders()).encoders.get()).embedder,
    selector: async () => (await (await ladders()).encoders.get()).selector,
    extractor: async () => (await (await ladders()).checkers.get()).extractor,
    judge: async () => (await (await ladders()).checkers.get()).judge(),
    generator: async () => (await ladders()).generator.get(),
    adapter: lazyEach(fetchAdapter),
    student: () => trainer.student(),
    policy: async () => trainer.policy((await models.generator()).adaptable?.base.id),
  };
  const proceed = async () => {
    for (const ladder of Object.values(await ladders())) ladder.proceed();
  };
  return { models, trainer, proceed };
}
