import { deleteDB, type IDBPDatabase, openDB } from "idb";
import { GainfulError } from "../core/errors.ts";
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
  const names = (await indexedDB.databases().catch(storageError))
    .map(({ name = "" }) => name)
    .filter((name) => name.startsWith(PREFIX) && name !== PREFIX + SPEED_COLLECTION);
  return names.map((name) => name.slice(PREFIX.length)).sort((a, b) => a.localeCompare(b));
}

export async function deleteIdbStore(collection: string): Promise<void> {
  return deleteDB(PREFIX + collection).catch(storageError);
}

/** Why a database may be closed under its user, and what to do then. */
const ENDINGS = {
  deleted: "This collection has been deleted in another tab.",
  newer: "A newer Gainful has opened this collection in another tab. Nothing is lost. Reload to go on.",
  lost: "The browser has closed this site's storage, as it does when the site's data is cleared. Reload to go on.",
};

export type Ending = keyof typeof ENDINGS;

interface StoreListener {
  created?(): void;
  ended?(ending: Ending, error: GainfulError): void;
}

/** A collection as an IndexedDB database, whose version is the stored format's. */
export async function openIdbStore(collection: string, listener: StoreListener = {}): Promise<Store> {
  let ended: GainfulError | undefined;
  const end = (ending: Ending) => {
    ended = new GainfulError("storage", ENDINGS[ending]);
    listener.ended?.(ending, ended);
  };
  const using = async <Result>(job: () => Promise<Result>) => {
    try {
      return await job();
    } catch (cause) {
      const isNewer = cause instanceof DOMException && cause.name === "VersionError";
      return storageError(ended ?? (isNewer ? newerFormatError(cause) : cause));
    }
  };
  const database: IDBPDatabase = await using(() =>
    openDB(PREFIX + collection, STORE_FORMAT, {
      upgrade(older, from, _to, transaction) {
        if (!from) listener.created?.();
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
        end(wanted === null ? "deleted" : "newer");
      },
      terminated: () => end("lost"),
    }),
  );
  const commit: Store["commit"] = (changes) =>
    using(async () => {
      if (!changes.length) return;
      const transaction = database.transaction([...new Set(changes.map(([table]) => table))], "readwrite");
      const requests = changes.map(async ([table, key, value]) => {
        const records = transaction.objectStore(table);
        return value === undefined ? records.delete(key) : records.put(value, key);
      });
      await Promise.all([transaction.done, ...requests]).catch((cause: unknown) => {
        // A request that is refused outright leaves its transaction free to commit the others.
        if (cause instanceof DOMException && cause.name.startsWith("Data")) transaction.abort();
        throw transaction.error ?? cause;
      });
    });
  return {
    commit,
    get: (table, key) => using(() => database.get(table, key)),
    put: (table, key, value) => commit([[table, key, value]]),
    delete: (table, key) => commit([[table, key]]),
    has: async (table, key) => (await using(() => database.getKey(table, key))) !== undefined,
    keys: async (table, prefix) => (await using(() => database.getAllKeys(table, startingWith(prefix)))).map(String),
    all: <T>(table: Table, prefix?: string) =>
      using(async () => {
        const { store } = database.transaction(table);
        const keys = (await store.getAllKeys(startingWith(prefix))).map(String);
        const replies = chunks(keys, RECORDS_A_REPLY).map((some) =>
          store.getAll(IDBKeyRange.bound(some[0], some.at(-1))),
        );
        const records: T[] = (await Promise.all(replies)).flat();
        return new Map(keys.map((key, i) => [key, records[i]!]));
      }),
    naming: async (table, document) =>
      (await using(() => database.getAllKeysFromIndex(table, "documents", document))).map(String),
    exclusively: async (work, job, ifBusy) =>
      navigator.locks.request(`${PREFIX}${collection}/${work}`, { ifAvailable: !!ifBusy }, (lock) =>
        lock ? job() : ifBusy!(),
      ),
  };
}
