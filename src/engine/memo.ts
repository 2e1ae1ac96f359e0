import { contentHash } from "../core/hash.ts";
import { at } from "../core/lists.ts";
import type { Store } from "../core/storage.ts";

interface MemoRecord<Value> {
  /** The names of the documents that the values were computed from. */
  documents: string[];
  values: Record<string, Value>;
}

export interface MemoItem {
  /** Everything that the value depends on, beyond the scope. */
  content: unknown;
  documents: string[];
}

/** Stored results of model calls: scores, gains and answers. Keys are hashes, so a stale value cannot be found. */
export class Memo {
  constructor(
    private readonly store: Store,
    private readonly holds: (document: string) => boolean,
  ) {}

  /**
   * A value for each item. `scope` holds what they share, such as the model's fingerprint and the question.
   * `compute` gets only the items that are not stored yet.
   */
  async values<Item extends MemoItem, Value>(
    scope: unknown[],
    items: Item[],
    compute: (missing: Item[]) => Promise<Value[]>,
  ): Promise<Value[]> {
    const key = await contentHash(scope);
    const hashes = await Promise.all(items.map(({ content }) => contentHash(content)));
    const { values = {} } = (await this.store.get<MemoRecord<Value>>("cache", key)) ?? {};
    const missing = [...hashes.keys()].filter((i) => !(at(hashes, i) in values));
    if (missing.length) {
      const computed = await compute(missing.map((i) => at(items, i)));
      const fresh = Object.fromEntries(missing.map((i, place) => [at(hashes, i), at(computed, place)]));
      Object.assign(values, fresh);
      await this.save(key, fresh, items);
    }
    return hashes.map((hash) => values[hash] as Value);
  }

  /** Deletes everything that was computed from a document. */
  async forget(document: string): Promise<void> {
    for (const key of await this.store.keys("cache")) {
      const record = await this.store.get<MemoRecord<unknown>>("cache", key);
      if (record?.documents.includes(document)) await this.store.delete("cache", key);
    }
  }

  private async save(key: string, fresh: Record<string, unknown>, items: MemoItem[]): Promise<void> {
    const stored = await this.store.get<MemoRecord<unknown>>("cache", key);
    const documents = [...new Set([...(stored?.documents ?? []), ...items.flatMap((item) => item.documents)])];
    // A document may have been removed while the model ran.
    if (!documents.every(this.holds)) return;
    await this.store.put("cache", key, { documents, values: { ...stored?.values, ...fresh } });
  }
}
