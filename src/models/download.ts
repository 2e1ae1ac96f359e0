import { GainfulError } from "../core/errors.ts";
import { sha256Of } from "../core/hash.ts";
import type { Files } from "../core/storage.ts";
import type { Task } from "../core/task.ts";
import { type FileSpec, hubPath, type ModelFile, type ModelSpec } from "./catalogue.ts";
import { fetchInto } from "./fetch.ts";

/** An address that serves the hub's layout, or the files of a folder in any layout. */
export type ModelSource = string | Blob[];

async function matches(file: Blob | undefined, { size, sha256 }: FileSpec): Promise<boolean> {
  return file?.size === size && (!sha256 || sha256 === (await sha256Of(file)));
}

async function download(files: Files, path: string, url: string, size: number, task: Task<number>): Promise<void> {
  const held = (await files.read(path))?.size ?? 0;
  if (held >= size) return;
  await task.report?.(held);
  const { write, close } = await files.writer(path);
  await fetchInto(url, { held, size, write }, task).finally(close);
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
