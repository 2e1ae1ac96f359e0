import { GainfulError, hasCode, messageOf } from "../core/errors.ts";
import { fileHash } from "../core/hash.ts";
import type { InputFile, Readers, Reading, ReadProgress } from "../core/reading.ts";
import type { Store } from "../core/storage.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import type { Collection } from "./collection.ts";
import type { Stored } from "./filing.ts";

export interface Added extends Pick<Stored, "earlier"> {
  /** The document's name in the collection. */
  file: string;
  /** The name that it was given under, where that differs. */
  given?: string;
  status: Stored["status"] | "failed";
  passages: number;
  warnings?: string[];
  error?: string;
  /** Whether the error is a missing or wrong password. */
  locked?: boolean;
}

export interface AddTask extends Task<Added> {
  /** Hears of the pages of a long file as they are read. */
  onPages?: (progress: ReadProgress & { file: string }) => unknown;
}

export const SCANS = "scan-";

/** OCR is slow, so each page's result is stored until the whole file has been read. */
async function readResumably(store: Store, readers: Readers, file: InputFile, key: string, task: AddTask) {
  const prefix = `${SCANS}${key}-`;
  const stored = await store.all("imports", prefix);
  const scans = new Map(Array.from(stored, ([name, scan]) => [Number(name.slice(prefix.length)), scan]));
  const keys = new Set(stored.keys());
  const report = async ({ scan, ...progress }: ReadProgress) => {
    if (scan) await store.put("imports", prefix + scan[0], scan[1]).then(() => keys.add(prefix + scan[0]));
    await task.onPages?.({ ...progress, file: file.name });
  };
  try {
    return await readers.read(
      file.name,
      file.content,
      { password: file.password, scans },
      { signal: task.signal, report },
    );
  } finally {
    if (!task.signal?.aborted) for (const name of keys) await store.delete("imports", name);
  }
}

async function addFile(collection: Collection, readers: Readers, file: InputFile, task: AddTask): Promise<Added> {
  const { name, content } = file;
  const how = `${await readers.fingerprint(name)} ${name.slice(name.lastIndexOf("."))}`;
  const source = await fileHash(content, how).catch((cause: unknown) => {
    throw new GainfulError(
      "unreadable",
      `It was changed or moved while it was read (${messageOf(cause)}). Add it again.`,
    );
  });
  const reading: Reading =
    collection.readFrom(source) ?? (await readResumably(collection.store, readers, file, source, task));
  const { name: kept, ...outcome } = await collection.put(file, reading, source);
  const { passages, warnings } = reading;
  return {
    file: kept,
    ...(kept !== name && { given: name }),
    ...outcome,
    passages: passages.length,
    ...(warnings.length > 0 && { warnings }),
  };
}

export function failure(file: string, error: unknown): Added {
  if (!(error instanceof GainfulError) || hasCode(error, "aborted")) throw error;
  return {
    file,
    status: "failed",
    passages: 0,
    error: error.message,
    ...(hasCode(error, "password") && { locked: true }),
  };
}

/** Stores each good file, or each one in a zip archive, and names the cause for each bad one. */
export async function addFiles(collection: Collection, readers: Readers, files: InputFile[], task: AddTask) {
  const results: Added[] = [];
  for (const given of files) {
    for await (const file of readers.unpack(given)) {
      throwIfAborted(task);
      const added =
        "error" in file
          ? failure(file.name, file.error)
          : await addFile(collection, readers, file, task).catch((error) => failure(file.name, error));
      results.push(added);
      await task.report?.(added);
    }
  }
  return results;
}
