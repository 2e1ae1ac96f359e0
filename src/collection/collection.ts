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

/** A store's documents and their index, held in memory. Changes take turns, and each is written before it is shown. */
export class Collection {
  readonly memo: Memo;
  readonly learned: Learned;
  readonly conversations: Conversations;
  private readonly shelf = new Shelf();
  private readonly filing: Filing;
  private readonly inTurn = createQueue();
  private settled = 0;
  private readonly embedding = createQueue();

  constructor(readonly store: Store) {
    const holds = (name: string) => !!this.shelf.find("name", name);
    this.memo = new Memo(store, holds);
    this.conversations = new Conversations(store, holds);
    this.learned = new Learned(store);
    this.filing = new Filing(store, this.shelf, async (name, forGood) => {
      await this.memo.forget(name);
      await this.learned.forget(name);
      if (forGood) await this.conversations.forget(name);
    });
  }

  /** Brings memory in line with the store, which another tab or process may have changed. */
  refresh(): Promise<void> {
    return this.changing(() => load(this.store, this.shelf));
  }

  /** Lets a job write to the store itself, with no other change under way. */
  rewrite<Result>(job: (store: Store, documents: Details[]) => Promise<Result>): Promise<Result> {
    const documents = () => this.shelf.all().map(({ details }) => details);
    return this.changing(() => job(this.store, documents()).finally(() => load(this.store, this.shelf)));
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
      await this.filing.delete(held, true);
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
      for (let done = 0; this.shelf.unfinished.size; ) {
        throwIfAborted(task);
        const { batches, count } = await embedNext(this.shelf.unfinished, embedder);
        await this.changing(() => Promise.all(batches.map((batch) => this.filing.saveVectors(batch))));
        done += count;
        await task.report?.({ done, total: done + this.unembedded() });
      }
    });
  }

  private changing<Result>(job: () => Promise<Result>): Promise<Result> {
    return this.inTurn(() => job().finally(() => (this.settled = this.shelf.revision)));
  }
}
