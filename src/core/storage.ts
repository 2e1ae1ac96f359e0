import { GainfulError, messageOf } from "./errors.ts";

export const STORE_FORMAT = 4;
export const TABLES = [
  "documents",
  "vectors",
  "cache",
  "learned",
  "originals",
  "settings",
  "imports",
  "conversations",
] as const;
export type Table = (typeof TABLES)[number];
/** Each record of these lists, as `documents`, the names of those that it was made from. */
export const NAMING_TABLES = ["cache", "conversations"] as const;

/** A record to write, or to delete if it has no value. */
export type Change = [table: Table, key: string, value?: unknown];
/** The kinds of work that one tab or process does at a time. */
export type Work = "documents" | "conversations" | "training" | "adding";

/** One collection's records. Values are structured clones; each write is atomic. */
export interface Store {
  get<T>(table: Table, key: string): Promise<T | undefined>;
  put(table: Table, key: string, value: unknown): Promise<void>;
  /** Needs no room. */
  delete(table: Table, key: string): Promise<void>;
  /** Makes all of the changes or none, even if the tab or process is killed. */
  commit(changes: Change[]): Promise<void>;
  /** Waits for its turn, unless there is `ifBusy` to call instead. A holder that is killed lets go. */
  exclusively<Result>(work: Work, job: () => Promise<Result>, ifBusy?: () => Promise<Result>): Promise<Result>;
  has(table: Table, key: string): Promise<boolean>;
  keys(table: Table, prefix?: string): Promise<string[]>;
  all<T>(table: Table, prefix?: string): Promise<Map<string, T>>;
  /** The keys of the records that list a document. */
  naming(table: (typeof NAMING_TABLES)[number], document: string): Promise<string[]>;
}

export function checkCollectionName(name: string): string {
  if (/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]{0,79}$/u.test(name)) return name;
  throw new GainfulError("usage", "A collection's name has up to 80 letters, digits, spaces, dots and dashes.");
}

export function newerFormatError(cause?: unknown): GainfulError {
  const message =
    "This collection was saved by a newer Gainful and has been left untouched. Update Gainful to open it.";
  return new GainfulError("storage", message, cause);
}

export interface FileWriter {
  write(bytes: Uint8Array, position: number): Promise<void>;
  close(): Promise<void>;
}

export interface FileReader {
  /** Returns how many bytes it filled. */
  read(into: Uint8Array, position: number): Promise<number>;
  close(): Promise<void>;
}

export function blobReader(file: Blob): FileReader {
  return {
    async read(into, position) {
      const bytes = new Uint8Array(await file.slice(position, position + into.length).arrayBuffer());
      into.set(bytes);
      return bytes.length;
    },
    async close() {},
  };
}

/** Where model files are kept, by slash-separated path. */
export interface Files {
  read(path: string): Promise<Blob | undefined>;
  /** A faster way to read a large file, where there is one. */
  reader?(path: string): Promise<FileReader | undefined>;
  /** Creates the file if need be, and keeps what it already holds. */
  writer(path: string): Promise<FileWriter>;
  /** The paths of the files under a folder. The root is "". */
  list(folder: string): Promise<string[]>;
  /** Removes a file or a whole folder, if it is there. */
  remove(path: string): Promise<void>;
}

export async function writeFile(files: Files, path: string, content: Blob | Uint8Array): Promise<void> {
  const writer = await files.writer(path);
  const bytes = content instanceof Blob ? new Uint8Array(await content.arrayBuffer()) : content;
  await writer.write(bytes, 0).finally(() => writer.close());
}

export function storageError(cause: unknown): never {
  if (cause instanceof GainfulError) throw cause;
  const { name, code } = cause as { name?: string; code?: string };
  const message =
    name === "QuotaExceededError" || code === "ENOSPC" || code === "EDQUOT"
      ? "Storage is full. What was stored before is safe. Free some disk space or remove documents, then try again."
      : `Storage could not be used (${messageOf(cause)}). Check that it is allowed and has room, then try again.`;
  throw new GainfulError("storage", message, cause);
}
