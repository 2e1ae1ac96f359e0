import { type Files, storageError } from "../core/storage.ts";

/** Workers have this, and the DOM's types leave it out. */
interface SyncFileHandle extends FileSystemFileHandle {
  createSyncAccessHandle(options?: { mode: "read-only" }): Promise<{
    read(into: Uint8Array, place: { at: number }): number;
    write(bytes: Uint8Array, place: { at: number }): number;
    close(): void;
  }>;
}

async function locate(path: string, create: boolean): Promise<[FileSystemDirectoryHandle, string]> {
  const parts = ["gainful", ...path.split("/").filter(Boolean)];
  const name = parts.pop()!;
  let folder = await navigator.storage.getDirectory();
  for (const part of parts) folder = await folder.getDirectoryHandle(part, { create });
  return [folder, name];
}

function unlessMissing(error: unknown): undefined {
  if (!(error instanceof DOMException && error.name === "NotFoundError")) storageError(error);
}

async function filesUnder(folder: FileSystemDirectoryHandle, path: string): Promise<string[]> {
  const found: string[] = [];
  for await (const [name, entry] of folder.entries()) {
    const inner = path ? `${path}/${name}` : name;
    found.push(...(entry instanceof FileSystemDirectoryHandle ? await filesUnder(entry, inner) : [inner]));
  }
  return found;
}

/** The origin's private file system. Its writes land at once, so a closed tab keeps what it had downloaded. */
export const browserFiles: Files = {
  read: (path) =>
    locate(path, false)
      .then(async ([folder, name]) => (await folder.getFileHandle(name)).getFile())
      .catch(unlessMissing),
  // A browser without read-only handles refuses a second worker, which then reads the slower way.
  async reader(path) {
    const access = await locate(path, false)
      .then(([folder, name]) => folder.getFileHandle(name))
      .then((file) => (file as SyncFileHandle).createSyncAccessHandle({ mode: "read-only" }))
      .catch(() => undefined);
    return access && { read: async (into, at) => access.read(into, { at }), close: async () => access.close() };
  },
  async writer(path) {
    const access = await locate(path, true)
      .then(([folder, name]) => folder.getFileHandle(name, { create: true }))
      .then((file) => (file as SyncFileHandle).createSyncAccessHandle())
      .catch(storageError);
    const write = async (bytes: Uint8Array, at: number) => {
      if (access.write(bytes, { at }) !== bytes.length) throw new DOMException("", "QuotaExceededError");
    };
    return { write: (bytes, at) => write(bytes, at).catch(storageError), close: async () => access.close() };
  },
  list: (path) =>
    locate(path, false)
      .then(async ([parent, name]) => filesUnder(await parent.getDirectoryHandle(name), path))
      .catch((error) => unlessMissing(error) ?? []),
  remove: (path) =>
    locate(path, false)
      .then(([folder, name]) => folder.removeEntry(name, { recursive: true }))
      .catch(unlessMissing),
};
