import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { GainfulError } from "../core/errors.ts";
import { newerFormatError, STORE_FORMAT, type Store, storageError } from "../core/storage.ts";

const RECORD = ".v8";

function unlessMissing<T>(fallback: T) {
  return (error: NodeJS.ErrnoException): T => {
    if (error.code === "ENOENT") return fallback;
    throw new GainfulError("storage", `Could not read the store (${error.message}).`, error);
  };
}

async function writeAtomically(path: string, content: Uint8Array | string): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(draft, content);
    await rename(draft, path);
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => {});
    storageError(cause);
  }
}

/** A collection as a folder: a subfolder a table, a file a record. Nothing is created before the first write. */
export async function openFolderStore(folder: string): Promise<Store> {
  const formatFile = join(folder, "format");
  let format = await readFile(formatFile, "utf8").then(Number, unlessMissing(0));
  if (format > STORE_FORMAT) throw newerFormatError();
  const path = (table: string, key: string) => join(folder, table, key + RECORD);
  return {
    async get(table, key) {
      const bytes = await readFile(path(table, key)).catch(unlessMissing(undefined));
      try {
        return bytes && deserialize(bytes);
      } catch (cause) {
        throw new GainfulError("storage", `${path(table, key)} is damaged. Restore it, or delete it.`, cause);
      }
    },
    async put(table, key, value) {
      if (format < STORE_FORMAT) await writeAtomically(formatFile, `${STORE_FORMAT}\n`);
      format = STORE_FORMAT;
      await writeAtomically(path(table, key), serialize(value));
    },
    delete: (table, key) => rm(path(table, key), { force: true }).catch(storageError),
    async keys(table) {
      const names = await readdir(join(folder, table)).catch(unlessMissing([]));
      return names.filter((name) => name.endsWith(RECORD)).map((name) => name.slice(0, -RECORD.length));
    },
  };
}
