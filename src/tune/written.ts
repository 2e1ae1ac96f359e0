import type { Known } from "../collection/learned.ts";
import { at } from "../core/lists.ts";
import { seeded, shuffled } from "../core/random.ts";
import type { Task } from "../core/task.ts";
import type { Engine } from "../engine/engine.ts";
import { write } from "../engine/write.ts";
import { isUsable, QUESTION_DECODING, type QuestionKind, type Seed } from "../train/questions.ts";

/** Questions that are written side by side. */
const BATCH = 8;

/** Every seed of a collection in a fixed order: one from each passage, then a second from each, and so on. */
function* seedsFrom(engine: Engine, { seedsOf }: QuestionKind): Generator<Seed> {
  let passages = shuffled(engine.collection.passages().entries(), seeded(1));
  for (let round = 0; passages.length; round++) {
    const richer: typeof passages = [];
    for (const entry of passages) {
      const seeds = seedsOf(entry[1], seeded(entry[0]));
      if (seeds.length > round + 1) richer.push(entry);
      yield* seeds.slice(round, round + 1);
    }
    passages = richer;
  }
}

/** Questions that the generator writes from the collection, always in the same order. */
export async function* writtenQuestions(engine: Engine, kind: QuestionKind, task: Task = {}): AsyncGenerator<Known> {
  const generator = await engine.models.generator();
  const all = seedsFrom(engine, kind);
  for (;;) {
    const seeds = Array.from({ length: BATCH }, () => all.next()).flatMap((next) => (next.done ? [] : next.value));
    if (!seeds.length) return;
    const requests = seeds.map((seed) => ({ ...seed, prompt: generator.prompt(kind.prompt(seed)) }));
    const drafts = await write(engine.collection.memo, generator, requests, QUESTION_DECODING, { signal: task.signal });
    for (const [i, { text }] of drafts.entries()) {
      if (isUsable(text, at(seeds, i))) yield { question: text, answers: [at(seeds, i).answer] };
    }
  }
}
