import { type DocumentText, type Passage, titled } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import type { Embedder } from "../core/models.ts";
import { sum } from "../core/numbers.ts";
import type { Store } from "../core/storage.ts";
import { createQueue, type Task, throwIfAborted } from "../core/task.ts";
import { TERMS_VERSION } from "../core/terms.ts";
import { SearchIndex, type Segment } from "../search/search-index.ts";
import { packVectors } from "../search/vectors.ts";
import { Learned } from "./learned.ts";
import { Memo } from "./memo.ts";
import {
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
}

export interface EmbedProgress {
  done: number;
  total: number;
}

function embeddedCount({ vectors }: Entry): number {
  return sum(vectors.map(({ steps }) => steps.length));
}

/** A store's documents and their index, held in memory. Each change is written before it is shown. */
export class Collection {
  readonly memo: Memo;
  readonly learned: Learned;
  private entries: Entry[] = [];
  private readonly changing = createQueue();
  private readonly embedding = createQueue();

  constructor(private readonly store: Store) {
    this.memo = new Memo(store, (name) => this.named(name) !== undefined);
    this.learned = new Learned(store);
  }

  /** Brings memory in line with the store, which another tab or process may have changed. */
  refresh(): Promise<void> {
    return this.changing(async () => {
      const held = new Map(this.entries.map((entry) => [entry.record.id, entry]));
      const keys = await this.store.keys("documents");
      const entries = await Promise.all(keys.map((key) => held.get(key) ?? this.load(key)));
      this.show(entries.filter((entry) => entry !== undefined));
      await Promise.all(this.entries.map((entry) => this.loadVectors(entry)));
    });
  }

  list(): DocumentSummary[] {
    return this.entries.map((entry) => ({
      name: entry.record.name,
      passages: entry.passages.length,
      embedded: embeddedCount(entry),
    }));
  }

  passages(): Passage[] {
    return this.entries.flatMap(({ passages }) => passages);
  }

  unembedded(): number {
    return sum(this.entries.map((entry) => entry.passages.length - embeddedCount(entry)));
  }

  index(only?: string[]): SearchIndex {
    return new SearchIndex(this.entries, only && new Set(only));
  }

  /**
   * Stores a document, searchable by keywords at once. `embed` gives it vectors. Only a file from the same origin
   * replaces another, because different files share names.
   */
  put(name: string, content: DocumentText, origin?: string): Promise<Stored> {
    return this.changing(async () => {
      const id = await documentId(content);
      const earlier = origin ? this.entries.find(({ record }) => record.origin === origin) : undefined;
      const twin = this.entries.find(({ record }) => record.id === id);
      if (twin) {
        if (earlier && earlier !== twin) await this.delete(earlier);
        return {
          name: twin.record.name,
          status: twin === earlier || twin.record.name === name ? "unchanged" : "duplicate",
        };
      }
      const stored = earlier?.record.name ?? this.freeName(name);
      const record = { ...content, id, name: stored, origin, postings: indexText(content) };
      // The new version is safe before the old one goes.
      await this.store.put("documents", id, record);
      if (earlier) await this.delete(earlier);
      this.show([...this.entries, this.entryFor(record)]);
      return { name: stored, status: earlier ? "replaced" : "added" };
    });
  }

  /** Removes a document with its vectors and everything cached about it, and returns its passage count. */
  remove(name: string): Promise<number> {
    return this.changing(async () => {
      const entry = this.named(name);
      if (!entry) throw new GainfulError("not-found", `There is no document named "${name}".`);
      await this.delete(entry);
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
        const batch = entry.vectors.length;
        const texts = entry.passages.slice(batch * BATCH_PASSAGES, (batch + 1) * BATCH_PASSAGES).map(titled);
        const vectors = { ...packVectors(await embedder.embed(texts)), embedder: embedder.fingerprint };
        await this.changing(async () => {
          if (!this.entries.includes(entry)) return;
          await this.store.put("vectors", vectorKey(entry.record.id, batch), vectors);
          entry.vectors[batch] = vectors;
        });
        done += texts.length;
        await task.report?.({ done, total: done + this.unembedded() });
      }
    });
  }

  private named(name: string): Entry | undefined {
    return this.entries.find(({ record }) => record.name === name);
  }

  /** `notes.md`, or else `notes (2).md` and so on. */
  private freeName(name: string): string {
    let candidate = name;
    for (let n = 2; this.named(candidate); n++) candidate = name.replace(/(\.[^./]*)?$/, ` (${n})$1`);
    return candidate;
  }

  /** Kept in name order, so that ties in a search do not depend on the order of adding. */
  private show(entries: Entry[]): void {
    this.entries = entries.sort((a, b) => a.record.name.localeCompare(b.record.name));
  }

  private entryFor(record: DocumentRecord): Entry {
    const postings = record.postings.version === TERMS_VERSION ? record.postings : indexText(record);
    return { record, postings, passages: passagesOf(record), vectors: [] };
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
  private async delete(entry: Entry): Promise<void> {
    const { id, name } = entry.record;
    this.entries = this.entries.filter((other) => other !== entry);
    await this.memo.forget(name);
    await this.learned.forget(name);
    for (let batch = 0; batch * BATCH_PASSAGES < entry.passages.length; batch++) {
      await this.store.delete("vectors", vectorKey(id, batch));
    }
    await this.store.delete("documents", id);
  }
}
