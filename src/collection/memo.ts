import { contentHash } from "../core/hash.ts";
import { at } from "../core/lists.ts";
import type { Store } from "../core/storage.ts";
import { lazyEach } from "../core/task.ts";

interface MemoRecord<Value> {
  /** The names of the documents that the values were computed from. */
  documents: string[];
  values: Record<string, Value>;
  /** What each value took to compute. */
  ms?: Record<string, number>;
}

export interface MemoItem {
  /** What it shares with the other items of its record, such as the model's fingerprint and the question. */
  scope: unknown[];
  /** Everything else that the value depends on. */
  content: unknown;
  documents: string[];
}

/** Stored results of model calls: scores, gains and answers. Keys are hashes, so a stale value cannot be found. */
export class Memo {
  private readonly store: Store;
  private readonly holds: (documents: string[]) => Promise<boolean>;
  /** The time that the stored values served so far once took, so that a repeated run can report its true cost. */
  savedMs = 0;

  constructor(store: Store, holds: (documents: string[]) => Promise<boolean>) {
    this.store = store;
    this.holds = holds;
  }

  /** A value for each item. `compute` gets only the items that are not stored yet. */
  async values<Item extends MemoItem, Value>(
    items: Item[],
    compute: (missing: Item[]) => Promise<Value[]>,
  ): Promise<Value[]> {
    const read = lazyEach(async (scope: unknown[]) => {
      const key = await contentHash(scope);
      return { key, record: await this.store.get<MemoRecord<Value>>("cache", key) };
    });
    const entries = await Promise.all(
      items.map(async (item) => {
        const [{ key, record }, hash] = await Promise.all([read(item.scope), contentHash(item.content)]);
        this.savedMs += record?.ms?.[hash] ?? 0;
        return { item, key, hash, value: record?.values[hash] };
      }),
    );
    const missing = entries.filter(({ value }) => value === undefined);
    const started = performance.now();
    const computed = missing.length ? await compute(missing.map(({ item }) => item)) : [];
    const ms = Math.round((10 * (performance.now() - started)) / missing.length) / 10;
    for (const [i, entry] of missing.entries()) entry.value = at(computed, i);
    for (const key of new Set(missing.map((entry) => entry.key))) {
      const fresh = missing.filter((entry) => entry.key === key);
      await this.save(key, {
        documents: fresh.flatMap(({ item }) => item.documents),
        values: Object.fromEntries(fresh.map(({ hash, value }) => [hash, value])),
        ms: Object.fromEntries(fresh.map(({ hash }) => [hash, ms])),
      });
    }
    return entries.map(({ value }) => value as Value);
  }

  /** Deletes everything that was computed from a document. */
  async forget(document: string): Promise<void> {
    await Promise.all((await this.store.naming("cache", document)).map((key) => this.store.delete("cache", key)));
  }

  private async save(key: string, fresh: MemoRecord<unknown>): Promise<void> {
    const stored = await this.store.get<MemoRecord<unknown>>("cache", key);
    const documents = [...new Set([...(stored?.documents ?? []), ...fresh.documents])];
    const [values, ms] = [
      { ...stored?.values, ...fresh.values },
      { ...stored?.ms, ...fresh.ms },
    ];
    // With storage full or read-only, answers still come, and only take longer the next time.
    await this.store.put("cache", key, { documents, values, ms }).catch(() => {});
    // A document may have gone while the model ran. Either its removal finds this record, or this finds it gone.
    if (documents.length && !(await this.holds(documents))) await this.store.delete("cache", key);
  }
}
