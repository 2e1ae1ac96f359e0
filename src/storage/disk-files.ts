import { constants, existsSync, openAsBlob } from "node:fs";
import { mkdir, open, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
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
          for (let done = 0; done < bytes.length; ) {
            const result = await handle.write(bytes, done, bytes.length - done, position + done).catch(storageError);
            done += result.bytesWritten;
          }
        },
        close: () => handle.close(),
      };
    },
    remove: (path) => rm(join(root, path), { recursive: true, force: true }),
  };
}
