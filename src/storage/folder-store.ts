import { existsSync, readFileSync, rmSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { GainfulError } from "../core/errors.ts";
import { type Change, newerFormatError, STORE_FORMAT, type Store, storageError, type Table } from "../core/storage.ts";
import { briefly, holding } from "./file-locks.ts";
import { commitFiles, type FileChange, isUnsettled, settle } from "./journal.ts";
import { decodeRecord, encodeRecord } from "./record-file.ts";

const RECORD = ".v8";
/** Their records can be made again, so they are not flushed to the disk, and a damaged one counts as missing. */
const DERIVED: Table[] = ["cache", "vectors", "imports"];

const pathOf = (table: Table, key: string) => `${table}/${key}${RECORD}`;

function unlessMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code !== "ENOENT") storageError(error);
}

/** Synchronous, which for small files is several times faster and cannot run out of file handles. */
function read(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    return unlessMissing(error);
  }
}

function toFile([table, key, value]: Change): FileChange {
  const content = value === undefined ? "" : encodeRecord(value);
  return { path: pathOf(table, key), content, flush: content.length > 0 && !DERIVED.includes(table) };
}

/** A collection as a folder: a subfolder a table, a file a record. Nothing is created before the first change. */
export async function openFolderStore(folder: string): Promise<Store> {
  function checkFormat(): number {
    const format = Number(read(join(folder, "format")) ?? 0);
    if (format > STORE_FORMAT) throw newerFormatError();
    return format;
  }

  /** A newer Gainful may have taken the folder over since it was opened. */
  async function writing(job: (format: number) => void): Promise<void> {
    try {
      briefly(folder, "writing", () => {
        const format = checkFormat();
        settle(folder);
        job(format);
      });
    } catch (cause) {
      storageError(cause);
    }
  }

  function commit(changes: Change[]): Promise<void> {
    const [files, upgrade] = [changes.map(toFile), { path: "format", content: `${STORE_FORMAT}\n`, flush: true }];
    return writing((format) => commitFiles(folder, format < STORE_FORMAT ? [upgrade, ...files] : files));
  }

  function get<T>(table: Table, key: string): T | undefined {
    const path = join(folder, pathOf(table, key));
    const bytes = read(path);
    try {
      return bytes && decodeRecord<T>(bytes);
    } catch (cause) {
      if (DERIVED.includes(table)) return undefined;
      throw new GainfulError("storage", `${path} is damaged. Restore it, or delete it.`, cause);
    }
  }

  async function keys(table: Table, prefix = "") {
    const names = (await readdir(join(folder, table)).catch(unlessMissing)) ?? [];
    const records = names.filter((name) => name.startsWith(prefix) && name.endsWith(RECORD));
    return records.map((name) => name.slice(0, -RECORD.length));
  }

  checkFormat();
  if (isUnsettled(folder)) await writing(() => {});
  return {
    keys,
    commit,
    get: async (table, key) => get(table, key),
    has: async (table, key) => existsSync(join(folder, pathOf(table, key))),
    async all<T>(table: Table, prefix?: string) {
      const records = (await keys(table, prefix)).map((key) => [key, get<T>(table, key)] as const);
      return new Map(records.filter((entry): entry is [string, T] => entry[1] !== undefined));
    },
    naming: async (table, document) =>
      (await keys(table)).filter(
        (key) => get<{ documents: string[] }>(table, key)?.documents.includes(document) ?? true,
      ),
    put: (table, key, value) => commit([[table, key, value]]),
    delete: (table, key) => writing(() => rmSync(join(folder, pathOf(table, key)), { force: true })),
    exclusively: (work, job, ifBusy) => holding(folder, work, job, ifBusy),
  };
}
