import { existsSync, readFileSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { GainfulError } from "../core/errors.ts";
import { newerFormatError, STORE_FORMAT, type Store, storageError, type Table } from "../core/storage.ts";
import { replaceFile } from "./replace-file.ts";

const RECORD = ".v8";

function unlessMissing<T>(fallback: T) {
  return (error: unknown): T => {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return fallback;
    throw new GainfulError("storage", `Could not read the store (${message}).`, error);
  };
}

/** Synchronous, which for small files is several times faster and cannot run out of file handles. */
function readRecord<T>(path: string): T | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    return unlessMissing(undefined)(error);
  }
  try {
    return deserialize(bytes);
  } catch (cause) {
    throw new GainfulError("storage", `${path} is damaged. Restore it, or delete it.`, cause);
  }
}

function save(path: string, content: Uint8Array | string): Promise<void> {
  return mkdir(dirname(path), { recursive: true, mode: 0o700 })
    .then(() => replaceFile(path, (draft) => writeFile(draft, content)))
    .catch(storageError);
}

/** A collection as a folder: a subfolder a table, a file a record. Nothing is created before the first write. */
export async function openFolderStore(folder: string): Promise<Store> {
  const formatFile = join(folder, "format");
  let format = await readFile(formatFile, "utf8").then(Number, unlessMissing(0));
  if (format > STORE_FORMAT) throw newerFormatError();
  const path = (table: Table, key: string) => join(folder, table, key + RECORD);
  async function keys(table: Table, prefix = "") {
    const names = await readdir(join(folder, table)).catch(unlessMissing([]));
    const records = names.filter((name) => name.startsWith(prefix) && name.endsWith(RECORD));
    return records.map((name) => name.slice(0, -RECORD.length));
  }
  return {
    keys,
    get: async (table, key) => readRecord(path(table, key)),
    has: async (table, key) => existsSync(path(table, key)),
    async all<T>(table: Table, prefix?: string) {
      const found = new Map<string, T>();
      for (const key of await keys(table, prefix)) {
        const record = readRecord<T>(path(table, key));
        if (record !== undefined) found.set(key, record);
      }
      return found;
    },
    async naming(table, document) {
      const names = (key: string) =>
        readRecord<{ documents: string[] }>(path(table, key))?.documents.includes(document);
      return (await keys(table)).filter(names);
    },
    async put(table, key, value) {
      if (format < STORE_FORMAT) await save(formatFile, `${STORE_FORMAT}\n`);
      format = STORE_FORMAT;
      await save(path(table, key), serialize(value));
    },
    delete: (table, key) => rm(path(table, key), { force: true }).catch(storageError),
  };
}
