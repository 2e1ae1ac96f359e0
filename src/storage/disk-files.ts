import { constants, existsSync, openAsBlob } from "node:fs";
import { mkdir, open, readdir, rm } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import type { Files } from "../core/storage.ts";
import { storageError } from "../core/storage.ts";

/** Writes are by position and never truncate, so two processes fetching one file write the same bytes twice. */
export function diskFiles(root: string): Files {
  return {
    read: async (path) => (existsSync(join(root, path)) ? openAsBlob(join(root, path)) : undefined),
    async writer(path) {
      await mkdir(dirname(join(root, path)), { recursive: true }).catch(storageError);
      const handle = await open(join(root, path), constants.O_RDWR | constants.O_CREAT).catch(storageError);
      return {
        async write(bytes, position) {
          for (let done = 0; done < bytes.length;) {
            const result = await handle.write(bytes, done, bytes.length - done, position + done).catch(storageError);
            done += result.bytesWritten;
          }
        },
        close: () => handle.close(),
      };
    },
    async list(folder) {
      if (!existsSync(join(root, folder))) return [];
      const entries = await readdir(join(root, folder), { recursive: true, withFileTypes: true }).catch(storageError);
      const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
      return paths.map((path) => relative(root, path).replaceAll(sep, "/"));
    },
    remove: (path) => rm(join(root, path), { recursive: true, force: true }),
  };
}
