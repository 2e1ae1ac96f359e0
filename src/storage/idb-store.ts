import { deleteDB, type IDBPDatabase, openDB } from "idb";
import { chunks } from "../core/lists.ts";
import {
  NAMING_TABLES,
  newerFormatError,
  STORE_FORMAT,
  type Store,
  storageError,
  TABLES,
  type Table,
} from "../core/storage.ts";

const PREFIX = "gainful/";
/** A reply from the database has a limit on its size. */
const RECORDS_A_REPLY = 500;

const startingWith = (prefix = "") => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/** The speed test's own. A person cannot give a collection this name. */
export const SPEED_COLLECTION = ".speed";

export async function listIdbStores(): Promise<string[]> {
  const names = (await indexedDB.databases())
    .map(({ name = "" }) => name)
    .filter((name) => name.startsWith(PREFIX) && name !== PREFIX + SPEED_COLLECTION);
  return names.map((name) => name.slice(PREFIX.length)).sort((a, b) => a.localeCompare(b));
}

export function deleteIdbStore(collection: string): Promise<void> {
  return deleteDB(PREFIX + collection).catch(storageError);
}

/** A collection as an IndexedDB database, whose version is the stored format's. Another tab may delete it. */
export async function openIdbStore(collection: string, onDeleted: () => void): Promise<Store> {
  const database: IDBPDatabase = await openDB(PREFIX + collection, STORE_FORMAT, {
    upgrade(older, _from, _to, transaction) {
      for (const table of TABLES) if (!older.objectStoreNames.contains(table)) older.createObjectStore(table);
      for (const table of NAMING_TABLES) {
        const records = transaction.objectStore(table);
        if (!records.indexNames.contains("documents"))
          records.createIndex("documents", "documents", { multiEntry: true });
      }
    },
    // A newer version in another tab cannot open the database while this one holds it.
    blocking(_, wanted) {
      database.close();
      if (wanted === null) onDeleted();
    },
  }).catch((cause: unknown) => {
    if (cause instanceof DOMException && cause.name === "VersionError") throw newerFormatError(cause);
    return storageError(cause);
  });
  return {
    get: (table, key) => database.get(table, key),
    async put(table, key, value) {
      await database.put(table, value, key).catch(storageError);
    },
    delete: (table, key) => database.delete(table, key).catch(storageError),
    has: async (table, key) => (await database.getKey(table, key)) !== undefined,
    keys: async (table, prefix) => (await database.getAllKeys(table, startingWith(prefix))).map(String),
    async all<T>(table: Table, prefix?: string) {
      const { store } = database.transaction(table);
      const keys = (await store.getAllKeys(startingWith(prefix))).map(String);
      const replies = chunks(keys, RECORDS_A_REPLY).map((some) =>
        store.getAll(IDBKeyRange.bound(some[0], some.at(-1))),
      );
      const records: T[] = (await Promise.all(replies)).flat();
      return new Map(keys.map((key, i) => [key, records[i]!]));
    },
    naming: async (table, document) => (await database.getAllKeysFromIndex(table, "documents", document)).map(String),
  };
}
