import { deleteDB, type IDBPDatabase, openDB } from "idb";
import { newerFormatError, STORE_FORMAT, type Store, storageError, TABLES } from "../core/storage.ts";

const PREFIX = "gainful/";

export async function listIdbStores(): Promise<string[]> {
  const names = (await indexedDB.databases()).map(({ name = "" }) => name).filter((name) => name.startsWith(PREFIX));
  return names.map((name) => name.slice(PREFIX.length)).sort((a, b) => a.localeCompare(b));
}

export function deleteIdbStore(collection: string): Promise<void> {
  return deleteDB(PREFIX + collection).catch(storageError);
}

/** A collection as an IndexedDB database, whose version is the stored format's. Another tab may delete it. */
export async function openIdbStore(collection: string, onDeleted: () => void): Promise<Store> {
  const database: IDBPDatabase = await openDB(PREFIX + collection, STORE_FORMAT, {
    upgrade(older) {
      for (const table of TABLES) if (!older.objectStoreNames.contains(table)) older.createObjectStore(table);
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
    keys: async (table) => (await database.getAllKeys(table)).map(String),
  };
}
