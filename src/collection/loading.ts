import type { Store } from "../core/storage.ts";
import { TERMS_VERSION } from "../core/terms.ts";
import type { Held } from "./held.ts";
import {
  BATCH_PASSAGES,
  type PackedRecord,
  packRecord,
  plainRecord,
  type StoredDocument,
  type VectorRecord,
  vectorKey,
} from "./records.ts";
import type { Shelf } from "./shelf.ts";

/** A record of an older format is indexed again, and saved so that this happens once. */
async function upToDate(store: Store, key: string, stored: StoredDocument): Promise<PackedRecord> {
  if ("bags" in stored && stored.bags.version === TERMS_VERSION) return stored;
  const record = packRecord(plainRecord(stored));
  // Another tab may have removed it meanwhile. A store that is full or read-only still opens.
  if (await store.has("documents", key)) await store.put("documents", key, record).catch(() => {});
  return record;
}

async function loadVectors(shelf: Shelf, held: Held, read: (key: string) => Promise<VectorRecord | undefined>) {
  for (let batch = held.vectors.length; batch * BATCH_PASSAGES < held.size; batch++) {
    const vectors = await read(vectorKey(held.details.id, batch));
    if (vectors?.steps.length !== Math.min(BATCH_PASSAGES, held.size - batch * BATCH_PASSAGES)) return;
    shelf.setVectors(held, batch, vectors);
  }
}

/** Whole tables are read many times faster than their records one by one. */
async function loadAll(store: Store, shelf: Shelf): Promise<void> {
  const loadDocuments = async () => {
    for (const [key, stored] of await store.all<StoredDocument>("documents"))
      shelf.add(await upToDate(store, key, stored));
  };
  const [, vectors] = await Promise.all([loadDocuments(), store.all<VectorRecord>("vectors")]);
  for (const held of shelf.all()) await loadVectors(shelf, held, async (key) => vectors.get(key));
}

async function loadChanges(store: Store, shelf: Shelf): Promise<void> {
  const keys = new Set(await store.keys("documents"));
  for (const held of shelf.all()) if (!keys.delete(held.details.id)) shelf.remove(held);
  for (const key of keys) {
    const stored = await store.get<StoredDocument>("documents", key);
    if (stored) shelf.add(await upToDate(store, key, stored));
  }
  await Promise.all([...shelf.unfinished].map((held) => loadVectors(shelf, held, (key) => store.get("vectors", key))));
}

/** Brings the shelf in line with the store. */
export function load(store: Store, shelf: Shelf): Promise<void> {
  return shelf.size ? loadChanges(store, shelf) : loadAll(store, shelf);
}
