import type { InputFile } from "../core/reading.ts";
import { extensionOf, FORMATS, type Format } from "../documents/formats.ts";

const [MOST_FILES, MOST_BYTES] = [8, 200_000];
/** A small file of these formats cannot unpack into a large one, and so cannot crash the reader for its group. */
const PLAIN: (Format | undefined)[] = ["text", "markdown", "html", "json", "jsonLines", "delimited"];

const isQuick = ({ name, content }: InputFile) =>
  content.size <= MOST_BYTES && PLAIN.includes(FORMATS.get(extensionOf(name)));

/**
 * Files in order, in groups that can be read at once, because a small file's time goes on waiting for storage. Files
 * of one name are never together, so the later is always the newer version.
 */
export function readingGroups<File extends InputFile>(files: File[]): File[][] {
  const groups: File[][] = [];
  for (const file of files) {
    const last = groups.at(-1);
    const joins = last && last.length < MOST_FILES && last.every((one) => isQuick(one) && one.name !== file.name);
    if (joins && isQuick(file)) last.push(file);
    else groups.push([file]);
  }
  return groups;
}
