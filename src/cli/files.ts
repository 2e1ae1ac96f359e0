import { readFile, writeFile } from "node:fs/promises";
import { GainfulError, messageOf } from "../core/errors.ts";

/** Reads and parses a file that the user named. A failure says which. */
export async function readInput<Parsed>(
  path: string,
  parse: (name: string, bytes: Uint8Array<ArrayBuffer>) => Parsed | Promise<Parsed>,
): Promise<Parsed> {
  try {
    return await parse(path, await readFile(path));
  } catch (cause) {
    throw new GainfulError("unreadable", `${path}: ${messageOf(cause)}`, cause);
  }
}

export async function writeOutput(path: string, content: BlobPart): Promise<void> {
  await writeFile(path, new Uint8Array(await new Blob([content]).arrayBuffer())).catch((cause: unknown) => {
    throw new GainfulError("storage", `Could not save ${path} (${messageOf(cause)}).`, cause);
  });
}
