import { constants, createWriteStream, openAsBlob } from "node:fs";
import { access, readFile, rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { GainfulError, messageOf } from "../core/errors.ts";
import { checkLimit } from "../documents/limits.ts";

function naming(path: string) {
  return (cause: unknown): never => {
    throw new GainfulError(
      cause instanceof GainfulError && cause.code !== "usage" ? cause.code : "unreadable",
      `${path}: ${messageOf(cause)}`,
      cause,
    );
  };
}

/** Reads and parses a file that the user named. A failure says which. */
export function readInput<Parsed>(
  path: string,
  parse: (name: string, bytes: Uint8Array<ArrayBuffer>) => Parsed | Promise<Parsed>,
): Promise<Parsed> {
  return stat(path)
    .then(({ size }) => checkLimit("bytes", size))
    .then(() => readFile(path))
    .then((bytes) => parse(path, bytes))
    .catch(naming(path));
}

/** A file that is read only as far as it is used. */
export async function openFile(path: string): Promise<Blob> {
  await access(path, constants.R_OK).catch((cause: unknown) => {
    throw new GainfulError("unreadable", `It could not be opened (${messageOf(cause)}).`, cause);
  });
  const entry = await stat(path);
  if (entry.isFile()) return openAsBlob(path);
  throw new GainfulError(
    "unreadable",
    entry.isDirectory() ? "The folder has no files to read." : "It is not a regular file.",
  );
}

/** `readInput`, for a file that may be large. */
export function openInput<Result>(path: string, use: (content: Blob) => Promise<Result>): Promise<Result> {
  return openFile(path).then(use).catch(naming(path));
}

/** A file that is already there is replaced only by a whole new one. */
export async function writeOutput(path: string, content: BlobPart | ReadableStream<Uint8Array>): Promise<void> {
  const stream = content instanceof ReadableStream ? content : new Blob([content]).stream();
  const isDevice = (await stat(path).catch(() => undefined))?.isFile() === false;
  const write = (to: string) => pipeline(stream, createWriteStream(to));
  const draft = `${path}.${process.pid}.tmp`;
  await (isDevice ? write(path) : write(draft).then(() => rename(draft, path))).catch(async (cause: unknown) => {
    await rm(draft, { force: true }).catch(() => {});
    throw new GainfulError("storage", `Could not save ${path} (${messageOf(cause)}).`, cause);
  });
}
