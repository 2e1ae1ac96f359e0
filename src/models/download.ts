import { createSHA256 } from "hash-wasm";
import { GainfulError, messageOf } from "../core/errors.ts";
import type { Files } from "../core/storage.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { type FileSpec, hubPath, type ModelFile, type ModelSpec } from "./catalogue.ts";

/** An address that serves the hub's layout, or the files of a folder in any layout. */
export type ModelSource = string | Blob[];

const ATTEMPTS = 4;

/** Safari cannot iterate a stream directly. */
async function* pieces(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

export async function sha256Of(file: Blob): Promise<string> {
  const hasher = await createSHA256();
  for (let start = 0; start < file.size; start += 2 ** 24) {
    hasher.update(new Uint8Array(await file.slice(start, start + 2 ** 24).arrayBuffer()));
  }
  return hasher.digest();
}

async function matches(file: Blob | undefined, { size, sha256 }: FileSpec): Promise<boolean> {
  return file?.size === size && (!sha256 || sha256 === (await sha256Of(file)));
}

/** Fetches whatever is still missing of a file, and reports how many bytes are held. */
async function fetchRest(files: Files, path: string, url: string, size: number, task: Task<number>): Promise<void> {
  const held = (await files.read(path))?.size ?? 0;
  if (held >= size) return;
  await task.report?.(held);
  const headers: Record<string, string> = held ? { Range: `bytes=${held}-` } : {};
  const response = await fetch(url, { headers, signal: task.signal ?? null, cache: "no-store" });
  if (!response.ok || !response.body) {
    const remedy = response.status === 429 || response.status >= 500 ? "Try again later" : "Check the model source";
    throw new GainfulError("download", `${url} answered ${response.status}. ${remedy}.`);
  }
  // A server without ranges starts from the beginning.
  let position = response.status === 206 ? held : 0;
  const writer = await files.writer(path);
  try {
    for await (const bytes of pieces(response.body)) {
      await writer.write(bytes, position);
      position += bytes.length;
      if (position > size) return;
      await task.report?.(position);
    }
  } finally {
    await writer.close();
  }
}

async function download(files: Files, path: string, url: string, size: number, task: Task<number>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await fetchRest(files, path, url, size, task);
    } catch (cause) {
      throwIfAborted(task);
      if (cause instanceof GainfulError) throw cause;
      if (attempt === ATTEMPTS) {
        const message = `Could not download ${url} (${messageOf(cause)}). Check the connection and try again: it will resume.`;
        throw new GainfulError("download", message, cause);
      }
      await new Promise((resolve) => setTimeout(resolve, 250 * attempt));
    }
  }
}

/** A model's file, checked against its pinned size and hash. A download that was cut resumes where it stopped. */
export async function obtainFile(
  files: Files,
  source: ModelSource,
  model: ModelSpec,
  name: ModelFile,
  task: Task<number>,
): Promise<Blob> {
  const [path, spec] = [hubPath(model, name), model.files[name]];
  if (typeof source !== "string") {
    for (const file of [await files.read(path), ...source]) if (file && (await matches(file, spec))) return file;
    throw new GainfulError("download", `The folder has no ${name} from ${model.id} at revision ${model.revision}.`);
  }
  const url = `${source.replace(/\/+$/, "")}/${path}`;
  await download(files, path, url, spec.size, task);
  const file = await files.read(path);
  if (file && (await matches(file, spec))) return file;
  await files.remove(path);
  throw new GainfulError("download", `${url} failed its checksum and was discarded. Try again, or check the source.`);
}
