import type { Change, Store } from "../core/storage.ts";

/** What is left to do of a change. One that is found by whoever takes the next turn was cut short. */
export type Unfinished = { forgetting: string; forGood: boolean } | { archive: true };

interface Entry {
  /** New with each change to the documents. */
  stamp: string;
  unfinished?: Unfinished;
}

const KEY = "ledger";

/** The record by which tabs and processes learn of each other's changes to the documents. */
export class Ledger {
  private readonly store: Store;
  private seen?: string;

  constructor(store: Store) {
    this.store = store;
  }

  async read(): Promise<Entry & { isNews: boolean }> {
    const entry = (await this.store.get<Entry>("imports", KEY)) ?? { stamp: "" };
    return { ...entry, isNews: entry.stamp !== this.seen };
  }

  acknowledge({ stamp }: Entry): void {
    this.seen = stamp;
  }

  /** Commits changes, with word of them and of what must follow. */
  async enter(changes: Change[], unfinished?: Unfinished): Promise<void> {
    const entry = { stamp: crypto.randomUUID(), unfinished };
    await this.store.commit([...changes, ["imports", KEY, entry]]);
    this.acknowledge(entry);
  }

  /** With no room to say that it is done, the work is only done once more. */
  finish(): Promise<void> {
    return this.enter([]).catch(() => {});
  }
}
