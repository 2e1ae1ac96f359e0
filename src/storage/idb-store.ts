import { type IDBPDatabase, openDB } from "idb";
import { newerFormatError, STORE_FORMAT, type Store, storageError, TABLES } from "../core/storage.ts";

/** A collection as an IndexedDB database, whose version is the stored format's. */
export async function openIdbStore(collection: string): Promise<Store> {
  const database: IDBPDatabase = await openDB(`gainful/${collection}`, STORE_FORMAT, {
    upgrade(older) {
      for (const table of TABLES) if (!older.objectStoreNames.contains(table)) older.createObjectStore(table);
    },
    // A newer version in another tab cannot open the database while this one holds it.
    blocking: () => database.close(),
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
