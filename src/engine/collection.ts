import type { Passage } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import type { Embedder, Languages } from "../core/models.ts";
import { freeName } from "../core/names.ts";
import { sum } from "../core/numbers.ts";
import type { InputFile, Reading } from "../core/reading.ts";
import type { Store } from "../core/storage.ts";
import { createQueue, type Task, throwIfAborted } from "../core/task.ts";
import { TERMS_VERSION } from "../core/terms.ts";
import { SearchIndex, type Segment } from "../search/search-index.ts";
import { Conversations } from "./conversations.ts";
import { carriedOver, embeddedCount, embedNext } from "./embeddings.ts";
import { Learned } from "./learned.ts";
import { Memo } from "./memo.ts";
import {
  areVersions,
  BATCH_PASSAGES,
  type DocumentRecord,
  documentId,
  indexText,
  passagesOf,
  type VectorRecord,
  vectorKey,
} from "./records.ts";

interface Entry extends Segment {
  record: DocumentRecord;
  vectors: VectorRecord[];
}

export interface DocumentSummary {
  name: string;
  passages: number;
  /** How many passages have vectors. The rest are found by keywords alone. */
  embedded: number;
}

export interface Stored {
  name: string;
  status: "added" | "replaced" | "unchanged" | "duplicate";
  /** The file that it replaced by its name and wording alone, so that the user can have it back. */
  earlier?: Blob;
}

export interface EmbedProgress {
  done: number;
  total: number;
}

/** What a search may look at. */
export interface Scope {
  /** Names of the only documents to consider. */
  documents?: string[];
  /** Ids of the only passages to consider. */
  within?: string[];
}

/** A store's documents and their index, held in memory. Each change is written before it is shown. */
export class Collection {
  readonly memo: Memo;
  readonly learned: Learned;
  readonly conversations: Conversations;
  private entries: Entry[] = [];
  private readonly changing = createQueue();
  private readonly embedding = createQueue();

  constructor(readonly store: Store) {
    const holds = (name: string) => this.named(name) !== undefined;
    this.memo = new Memo(store, holds);
    this.conversations = new Conversations(store, holds);
    this.learned = new Learned(store);
  }

  /** Brings memory in line with the store, which another tab or process may have changed. */
  refresh(): Promise<void> {
    return this.changing(() => this.reload());
  }

  /** Lets a job write to the store itself, with no other change under way. */
  rewrite<Result>(job: (store: Store, documents: DocumentRecord[]) => Promise<Result>): Promise<Result> {
    const records = () => this.entries.map(({ record }) => record);
    return this.changing(() => job(this.store, records()).finally(() => this.reload()));
  }

  /** Which search models the collection uses. */
  async languages(): Promise<Languages> {
    return (await this.store.get("settings", "multilingual")) ? "multilingual" : "english";
  }

  setLanguages(languages: Languages): Promise<void> {
    return this.store.put("settings", "multilingual", languages === "multilingual");
  }

  list(): DocumentSummary[] {
    return this.entries.map((entry) => ({
      name: entry.record.name,
      passages: entry.passages.length,
      embedded: embeddedCount(entry),
    }));
  }

  passages(documents?: string[]): Passage[] {
    return (documents?.map((name) => this.entry(name)) ?? this.entries).flatMap(({ passages }) => passages);
  }

  unembedded(): number {
    return sum(this.entries.map((entry) => entry.passages.length - embeddedCount(entry)));
  }

  index({ documents, within }: Scope = {}): SearchIndex {
    const chosen = documents && new Set(documents.map((name) => this.entry(name)));
    return new SearchIndex(
      chosen ? this.entries.filter((entry) => chosen.has(entry)) : this.entries,
      within && new Set(within),
    );
  }

  record(name: string): DocumentRecord {
    return this.entry(name).record;
  }

  /** The document that was read from the same bytes in the same way. */
  readFrom(source: string): Reading | undefined {
    return this.entries.find(({ record }) => record.source === source)?.record;
  }

  /** The file as it was added. */
  async original(name: string): Promise<Blob> {
    const bytes = await this.store.get<Uint8Array<ArrayBuffer>>("originals", this.record(name).id);
    if (bytes) return new Blob([bytes]);
    throw new GainfulError("not-found", `Only the text of ${name} was kept. Add the file again to keep it too.`);
  }

  /** Stores a document, searchable by keywords at once. `embed` gives it vectors. */
  put(file: InputFile, reading: Reading, source: string): Promise<Stored> {
    return this.changing(async () => {
      const id = await documentId(reading);
      const twin = this.entries.find(({ record }) => record.id === id);
      const earlier = this.earlierVersion(file, twin ? undefined : reading.text);
      const again = twin && (twin === earlier || twin.record.name === file.name);
      if (twin && earlier && earlier !== twin) await this.delete(earlier);
      if (twin && (!again || twin.record.source === source)) {
        return { name: twin.record.name, status: again ? "unchanged" : "duplicate" };
      }
      const name = (twin ?? earlier)?.record.name ?? freeName(file.name, (taken) => !!this.named(taken));
      const origin = file.origin ?? twin?.record.origin;
      const entry = this.entryFor({ ...reading, id, name, origin, source, postings: indexText(reading) });
      const before = twin ?? earlier;
      entry.vectors = before ? carriedOver(before, entry.passages) : [];
      const guessed = earlier?.record.source && !twin && !file.origin && { earlier: await this.original(name) };
      // The new version is safe before the old one goes.
      await this.store.put("originals", id, new Uint8Array(await file.content.arrayBuffer()));
      await this.store.put("documents", id, entry.record).catch(async (error: unknown) => {
        if (!twin) await this.store.delete("originals", id);
        throw error;
      });
      if (earlier && !twin) await this.delete(earlier);
      this.show([...this.entries.filter((other) => other !== twin), entry]);
      for (const [batch, vectors] of entry.vectors.entries())
        await this.store.put("vectors", vectorKey(id, batch), vectors);
      return { name, status: twin ? "unchanged" : earlier ? "replaced" : "added", ...guessed };
    });
  }

  /** Removes a document with its file, its vectors and everything cached about it, and returns its passage count. */
  remove(name: string): Promise<number> {
    return this.changing(async () => {
      const entry = this.entry(name);
      await this.delete(entry, true);
      return entry.passages.length;
    });
  }

  /** Another embedder's vectors cannot be compared with this one's, so those passages count as not embedded. */
  dropVectorsUnlessFrom({ fingerprint }: Embedder): void {
    for (const entry of this.entries)
      if (entry.vectors.some(({ embedder }) => embedder !== fingerprint)) entry.vectors = [];
  }

  /** Embeds the passages that lack vectors from this embedder, saving as it goes. */
  embed(embedder: Embedder, task: Task<EmbedProgress> = {}): Promise<void> {
    return this.embedding(async () => {
      this.dropVectorsUnlessFrom(embedder);
      for (let done = 0; ; ) {
        const entry = this.entries.find((candidate) => embeddedCount(candidate) < candidate.passages.length);
        if (!entry) return;
        throwIfAborted(task);
        const { batch, record: vectors, count } = await embedNext(entry, embedder);
        await this.changing(async () => {
          if (!this.entries.includes(entry)) return;
          await this.store.put("vectors", vectorKey(entry.record.id, batch), vectors);
          entry.vectors[batch] = vectors;
        });
        done += count;
        await task.report?.({ done, total: done + this.unembedded() });
      }
    });
  }

  private named(name: string): Entry | undefined {
    return this.entries.find(({ record }) => record.name === name);
  }

  private entry(name: string): Entry {
    const entry = this.named(name);
    if (!entry) throw new GainfulError("not-found", `There is no document named "${name}".`);
    return entry;
  }

  /** Different files share names, so a name alone never makes one an earlier version of another. */
  private earlierVersion({ name, origin, revises }: InputFile, text?: string): Entry | undefined {
    if (origin) return this.entries.find(({ record }) => record.origin === origin);
    const namesake = revises && text ? this.named(name) : undefined;
    if (!namesake || namesake.record.text === text) return namesake;
    // Without its original, the old version could not be brought back.
    return namesake.record.source && areVersions(namesake.record.text, text!) ? namesake : undefined;
  }

  /** Kept in name order, so that ties in a search do not depend on the order of adding. */
  private show(entries: Entry[]): void {
    this.entries = entries.sort((a, b) => a.record.name.localeCompare(b.record.name));
  }

  private entryFor(record: DocumentRecord): Entry {
    const postings = record.postings.version === TERMS_VERSION ? record.postings : indexText(record);
    return { record, postings, passages: passagesOf(record), vectors: [] };
  }

  private async reload(): Promise<void> {
    const held = new Map(this.entries.map((entry) => [entry.record.id, entry]));
    const keys = await this.store.keys("documents");
    const entries = await Promise.all(keys.map((key) => held.get(key) ?? this.load(key)));
    this.show(entries.filter((entry) => entry !== undefined));
    await Promise.all(this.entries.map((entry) => this.loadVectors(entry)));
  }

  private async load(key: string): Promise<Entry | undefined> {
    const record = await this.store.get<DocumentRecord>("documents", key);
    return record && this.entryFor(record);
  }

  private async loadVectors(entry: Entry): Promise<void> {
    while (entry.vectors.length * BATCH_PASSAGES < entry.passages.length) {
      const batch = await this.store.get<VectorRecord>("vectors", vectorKey(entry.record.id, entry.vectors.length));
      if (!batch) return;
      entry.vectors.push(batch);
    }
  }

  /** The document's own record goes last. If this is cut short, it is still listed and can be removed again. */
  private async delete(entry: Entry, forGood = false): Promise<void> {
    const { id, name } = entry.record;
    this.entries = this.entries.filter((other) => other !== entry);
    await this.memo.forget(name);
    await this.learned.forget(name);
    if (forGood) await this.conversations.forget(name);
    for (let batch = 0; batch * BATCH_PASSAGES < entry.passages.length; batch++) {
      await this.store.delete("vectors", vectorKey(id, batch));
    }
    await this.store.delete("originals", id);
    await this.store.delete("documents", id);
  }
}
