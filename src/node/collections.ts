import { existsSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { GainfulError } from "../core/errors.ts";
import { sum } from "../core/numbers.ts";
import { checkCollectionName, storageError, TABLES } from "../core/storage.ts";
import { diskFiles } from "../storage/disk-files.ts";
import { LOCKS } from "../storage/file-locks.ts";
import { openFolderStore } from "../storage/folder-store.ts";
import { DEFAULT_STORE } from "./paths.ts";

const isCollection = (folder: string) => existsSync(join(folder, "format"));

/** A store's collections, with the disk space that each takes. */
export async function listCollections(store = DEFAULT_STORE) {
  const names = existsSync(store) ? (await readdir(store)).filter((name) => isCollection(join(store, name))) : [];
  const rows = [];
  for (const name of names.sort()) {
    const folder = join(store, name);
    const sizes = await Promise.all((await diskFiles(folder).list("")).map((path) => stat(join(folder, path))));
    const documents = (await (await openFolderStore(folder)).keys("documents")).length;
    rows.push({ name, documents, bytes: sum(sizes.map(({ size }) => size)) });
  }
  return rows;
}

/** Deletes all that Gainful stored for a collection. Other files in its folder stay. */
export async function deleteCollection(name: string, store = DEFAULT_STORE): Promise<void> {
  const folder = join(store, checkCollectionName(name));
  if (!isCollection(folder)) throw new GainfulError("not-found", `There is no collection named "${name}".`);
  const records = await openFolderStore(folder);
  // The documents go first, so that a deletion that is cut short leaves none without its file.
  await records.exclusively("documents", async () => {
    for (const part of [...TABLES, "format"]) await diskFiles(folder).remove(part).catch(storageError);
  });
  await diskFiles(folder).remove(LOCKS).catch(storageError);
  if (!(await readdir(folder)).length) await rm(folder, { recursive: true });
}
