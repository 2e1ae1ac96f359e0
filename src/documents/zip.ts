import {
  BlobReader,
  configure,
  ERR_INVALID_PASSWORD,
  ERR_UNSAFE_FILENAME,
  type FileEntry,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core.js";
import { GainfulError, messageOf } from "../core/errors.ts";

// Readers already run off the page's thread.
configure({ useWebWorkers: false });

export interface Zipped {
  path: string;
  /** Unpacked. Reading stops with an error if there proves to be more. */
  size: number;
  pipeTo(sink: WritableStream<Uint8Array<ArrayBuffer>>): Promise<void>;
  blob(): Promise<Blob>;
  bytes(): Promise<Uint8Array<ArrayBuffer>>;
}

function refusal(cause: unknown): never {
  if (cause instanceof GainfulError) throw cause;
  if (messageOf(cause) === ERR_INVALID_PASSWORD) throw new GainfulError("password", "The password is wrong.", cause);
  if (messageOf(cause) === ERR_UNSAFE_FILENAME)
    throw new GainfulError("unreadable", "It holds a path that leaves its folder. Pack its files again.", cause);
  const message = `It is damaged, or not what its extension says (${messageOf(cause)}). Download or save it again.`;
  throw new GainfulError("unreadable", message, cause);
}

function zipped(entry: FileEntry, password?: string): Zipped {
  const pipeTo: Zipped["pipeTo"] = async (sink) => {
    if (entry.encrypted && !password) throw new GainfulError("password", "It is protected by a password.");
    await entry.getData(sink, { password, checkSignature: true }).catch(refusal);
  };
  return {
    path: entry.filename.replaceAll("\\", "/"),
    size: entry.uncompressedSize,
    pipeTo,
    async blob() {
      const parts: BlobPart[] = [];
      await pipeTo(new WritableStream({ write: (part) => void parts.push(part) }));
      return new Blob(parts);
    },
    async bytes() {
      const bytes = new Uint8Array(entry.uncompressedSize);
      let filled = 0;
      const write = (part: Uint8Array) => {
        bytes.set(part, filled);
        filled += part.length;
      };
      await pipeTo(new WritableStream({ write }));
      return bytes;
    },
  };
}

/** A zip archive's files. `check` sees their count and size as they are listed, before any is unpacked. */
export async function listZip(
  archive: Blob,
  check: (files: number, bytes: number) => void,
  password?: string,
): Promise<Zipped[]> {
  const files: Zipped[] = [];
  let bytes = 0;
  try {
    for await (const entry of new ZipReader(new BlobReader(archive)).getEntriesGenerator()) {
      bytes += entry.uncompressedSize;
      if (!entry.directory) check(files.push(zipped(entry, password)), bytes);
    }
  } catch (cause) {
    refusal(cause);
  }
  return files;
}
