import type { Passage } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import type { Embedder, Languages } from "../core/models.ts";
import type { InputFile, Reading } from "../core/reading.ts";
import type { Store } from "../core/storage.ts";
import { createQueue, type Task, throwIfAborted } from "../core/task.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { Conversations } from "./conversations.ts";
import { embedNext } from "./embeddings.ts";
import { Filing, type Stored } from "./filing.ts";
import { Learned } from "./learned.ts";
import { Ledger } from "./ledger.ts";
import { load } from "./loading.ts";
import { Memo } from "./memo.ts";
import { hasTableRows } from "./packed.ts";
import type { Details, DocumentRecord } from "./records.ts";
import { type Scope, Shelf } from "./shelf.ts";

export type { Scope };

export interface DocumentSummary {
  name: string;
  passages: number;
  /** How many passages have vectors. The rest are found by keywords alone. */
  embedded: number;
}

export interface EmbedProgress {
  done: number;
  total: number;
}

/**
 * A store's documents and their index, held in memory. Changes take turns with those of other tabs and processes, and
 * each is written before it is shown.
 */
export class Collection {
  readonly store: Store;
  private readonly onNotice: (notice: string) => void;
  readonly memo: Memo;
  readonly learned: Learned;
  readonly conversations: Conversations;
  private readonly shelf = new Shelf();
  private readonly ledger: Ledger;
  private readonly filing: Filing;
  private readonly inTurn = createQueue();
  private settled = 0;
  private readonly embedding = createQueue();

  /** `onNotice` hears of a change that was cut short, once it has been put right. */
  constructor(store: Store, onNotice: (notice: string) => void = () => {}) {
    this.store = store;
    this.onNotice = onNotice;
    const holds = (names: string[]) => this.holds(names);
    this.memo = new Memo(store, holds);
    this.conversations = new Conversations(store, holds);
    this.learned = new Learned(store);
    this.ledger = new Ledger(store);
    this.filing = new Filing(store, this.shelf, this.ledger, async (name, forGood) => {
      await this.memo.forget(name);
      await this.learned.forget(name);
      if (forGood) await this.conversations.forget(name);
    });
  }

  /** Brings memory in line with the store, which another tab or process may have changed. It waits for none of them. */
  refresh(): Promise<void> {
    return this.settling(async () => {
      const entry = await this.ledger.read();
      await load(this.store, this.shelf);
      this.ledger.acknowledge(entry);
      const leave = async () => {};
      // A store that cannot be written to still opens.
      if (entry.unfinished) await this.store.exclusively("documents", () => this.catchUp(), leave).catch(leave);
    });
  }

  /** Lets an archive's import write to the store itself, with no other change under way. */
  rewrite<Result>(job: (store: Store, documents: Details[]) => Promise<Result>): Promise<Result> {
    return this.changing(async () => {
      await this.ledger.enter([], { archive: true });
      const documents = this.shelf.all().map(({ details }) => details);
      try {
        return await job(this.store, documents);
      } catch (error) {
        await this.filing.sweep();
        throw error;
      } finally {
        await this.ledger.finish();
        await load(this.store, this.shelf);
      }
    });
  }

  /** Whether some documents are still there. Another tab or process may have removed one. */
  async holds(names: string[]): Promise<boolean> {
    const { isNews } = await this.ledger.read();
    const found = names.map((name) => this.shelf.find("name", name));
    const there = found.map((held) => held && (!isNews || this.store.has("documents", held.details.id)));
    return (await Promise.all(there)).every(Boolean);
  }

  /** Which search models the collection uses. */
  async languages(): Promise<Languages> {
    return (await this.store.get("settings", "multilingual")) ? "multilingual" : "english";
  }

  setLanguages(languages: Languages): Promise<void> {
    return this.store.put("settings", "multilingual", languages === "multilingual");
  }

  /** Rises whenever a document has come or gone, once the store has the whole change. */
  get revision(): number {
    return this.settled;
  }

  list(): DocumentSummary[] {
    return this.shelf.all().map(({ details: { name }, size, embedded }) => ({ name, passages: size, embedded }));
  }

  passages(documents?: string[]): Passage[] {
    return (documents?.map((name) => this.shelf.named(name)) ?? this.shelf.all()).flatMap((held) => held.passages());
  }

  unembedded(): number {
    return this.shelf.passages - this.shelf.embedded;
  }

  index(scope: Scope = {}): SearchIndex {
    return this.shelf.index(scope);
  }

  /** Unpacks the whole document, which `details` and `hasTables` do not. */
  record(name: string): DocumentRecord {
    return this.shelf.named(name).record();
  }

  details(name: string): Details {
    return this.shelf.named(name).details;
  }

  hasTables(name: string): boolean {
    return hasTableRows(this.shelf.named(name).content);
  }

  /** The document that was read from the same bytes in the same way. */
  readFrom(source: string): Reading | undefined {
    return this.shelf.find("source", source)?.record();
  }

  /** The file as it was added. */
  async original(name: string): Promise<Blob> {
    const file = await this.filing.original(this.shelf.named(name));
    if (file) return file;
    throw new GainfulError("not-found", `Only the text of ${name} was kept. Add the file again to keep it too.`);
  }

  /** Stores a document, searchable by keywords at once. `embed` gives it vectors. */
  put(file: InputFile, reading: Reading, source: string): Promise<Stored> {
    return this.changing(() => this.filing.put(file, reading, source));
  }

  /** Removes a document with its file, its vectors and everything cached about it, and returns its passage count. */
  remove(name: string): Promise<number> {
    return this.changing(async () => {
      const held = this.shelf.named(name);
      await this.filing.delete(held);
      return held.size;
    });
  }

  /** Another embedder's vectors cannot be compared with this one's, so those passages count as not embedded. */
  dropVectorsUnlessFrom({ fingerprint }: Embedder): void {
    this.shelf.keepVectorsOf(fingerprint);
  }

  /** Embeds the passages that lack vectors from this embedder, saving as it goes. */
  embed(embedder: Embedder, task: Task<EmbedProgress> = {}): Promise<void> {
    return this.embedding(async () => {
      this.dropVectorsUnlessFrom(embedder);
      for (let done = 0; this.shelf.unfinished.size;) {
        throwIfAborted(task);
        const { batches, count } = await embedNext(this.shelf.unfinished, embedder);
        await this.changing(() => this.filing.saveVectors(batches));
        done += count;
        await task.report?.({ done, total: done + this.unembedded() });
      }
    });
  }

  private changing<Result>(job: () => Promise<Result>): Promise<Result> {
    return this.settling(() => this.store.exclusively("documents", () => this.catchUp().then(job)));
  }

  private settling<Result>(job: () => Promise<Result>): Promise<Result> {
    return this.inTurn(() => job().finally(() => (this.settled = this.shelf.revision)));
  }

  /** Takes in what others have changed, and finishes what one of them could not. */
  private async catchUp(): Promise<void> {
    const entry = await this.ledger.read();
    if (entry.isNews) await load(this.store, this.shelf);
    this.ledger.acknowledge(entry);
    const { unfinished } = entry;
    if (unfinished && "archive" in unfinished) {
      await this.filing.sweep();
      await this.ledger.finish();
      this.onNotice("The import of an archive was cut short. What it added is whole. Import it again for the rest.");
    } else if (unfinished) {
      await this.filing.finishForgetting(unfinished.forgetting, unfinished.forGood);
      const change = unfinished.forGood ? "removal" : "replacement";
      this.onNotice(`The ${change} of ${unfinished.forgetting} was cut short, and has now been finished.`);
    }
  }
}
