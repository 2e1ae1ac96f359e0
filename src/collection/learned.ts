import { checkQuestion } from "../answer/prompts.ts";
import { contentHash } from "../core/hash.ts";
import type { Adapter } from "../core/models.ts";
import type { Adaptable } from "../core/policy.ts";
import type { Store } from "../core/storage.ts";

/** A question whose answer the user gave or confirmed. */
export interface Known {
  question: string;
  answers: string[];
}

/** Unfinished work. It quotes the documents that it names, and goes when one of them does. */
interface Unfinished {
  documents: string[];
}

/** The generator's adapter for long answers. */
export interface Aligned {
  adapter: Adapter;
  base: Adaptable["base"];
  on: boolean;
}

const ANSWER = "answer-";
/** The key of each kind of paused run. */
const RUNS = { tuning: "run", aligning: "aligning" };
export type RunKind = keyof typeof RUNS;

/** What a collection has been taught: confirmed answers, its tuned selector, its generator's adapter, and paused runs. */
export class Learned {
  private readonly store: Store;

  constructor(store: Store) {
    this.store = store;
  }

  selector(): Promise<Adapter | undefined> {
    return this.store.get("learned", "selector");
  }

  adopt(adapter: Adapter): Promise<void> {
    return this.store.put("learned", "selector", adapter);
  }

  /** Forgets all that belongs to tuning, which goes back to the shipped selector. */
  async reset(): Promise<void> {
    for (const key of ["selector", RUNS.tuning, ...(await this.answerKeys())]) await this.store.delete("learned", key);
  }

  aligned(): Promise<Aligned | undefined> {
    return this.store.get("learned", "aligned");
  }

  setAligned(aligned: Aligned): Promise<void> {
    return this.store.put("learned", "aligned", aligned);
  }

  async resetAligned(): Promise<void> {
    for (const key of ["aligned", RUNS.aligning]) await this.store.delete("learned", key);
  }

  async answers(): Promise<Known[]> {
    const found: (Known | undefined)[] = [];
    for (const key of await this.answerKeys()) found.push(await this.store.get<Known>("learned", key));
    return found.filter((known) => known !== undefined);
  }

  async answerCount(): Promise<number> {
    return (await this.answerKeys()).length;
  }

  /** A later answer to the same question replaces the earlier. */
  async confirm(known: Known[]): Promise<void> {
    const checked = known.map(({ question, answers }) => ({ question: checkQuestion(question), answers }));
    for (const one of checked) await this.store.put("learned", ANSWER + (await contentHash(one.question)), one);
  }

  run<Run extends Unfinished>(kind: RunKind): Promise<Run | undefined> {
    return this.store.get("learned", RUNS[kind]);
  }

  saveRun(kind: RunKind, run: Unfinished): Promise<void> {
    return this.store.put("learned", RUNS[kind], run);
  }

  dropRun(kind: RunKind): Promise<void> {
    return this.store.delete("learned", RUNS[kind]);
  }

  async forget(document: string): Promise<void> {
    for (const kind of ["tuning", "aligning"] as const)
      if ((await this.run(kind))?.documents.includes(document)) await this.dropRun(kind);
  }

  private async answerKeys(): Promise<string[]> {
    return (await this.store.keys("learned")).filter((key) => key.startsWith(ANSWER)).sort();
  }
}
