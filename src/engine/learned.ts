import { checkQuestion } from "../answer/prompts.ts";
import { contentHash } from "../core/hash.ts";
import type { Adapter } from "../core/models.ts";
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

const ANSWER = "answer-";

/** What a collection has been taught: confirmed answers, its tuned selector, and a tuning run that was paused. */
export class Learned {
  constructor(private readonly store: Store) {}

  selector(): Promise<Adapter | undefined> {
    return this.store.get("learned", "selector");
  }

  adopt(adapter: Adapter): Promise<void> {
    return this.store.put("learned", "selector", adapter);
  }

  /** Forgets all of it, which goes back to the shipped selector. */
  async reset(): Promise<void> {
    for (const key of await this.store.keys("learned")) await this.store.delete("learned", key);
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

  run<Run extends Unfinished>(): Promise<Run | undefined> {
    return this.store.get("learned", "run");
  }

  saveRun(run: Unfinished): Promise<void> {
    return this.store.put("learned", "run", run);
  }

  dropRun(): Promise<void> {
    return this.store.delete("learned", "run");
  }

  async forget(document: string): Promise<void> {
    if ((await this.run())?.documents.includes(document)) await this.dropRun();
  }

  private async answerKeys(): Promise<string[]> {
    return (await this.store.keys("learned")).filter((key) => key.startsWith(ANSWER)).sort();
  }
}
