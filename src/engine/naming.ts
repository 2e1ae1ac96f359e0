import type { DocumentText } from "../core/documents.ts";
import type { DocumentRecord } from "./records.ts";

function paragraphs({ text, blocks }: DocumentText): string[] {
  return blocks.filter(({ kind }) => kind !== "heading").map(({ start, end }) => text.slice(start, end));
}

/**
 * Whether a new file should replace a stored document. A known origin decides it. A browser tells only a file's name,
 * which two files may share, so there most of the stored paragraphs must also be in the new file.
 */
export function isEarlierVersion(
  stored: DocumentRecord,
  name: string,
  content: DocumentText,
  origin?: string,
): boolean {
  if (origin && stored.origin) return origin === stored.origin;
  if (name !== stored.name) return false;
  const [before, now] = [paragraphs(stored), new Set(paragraphs(content))];
  return before.filter((paragraph) => now.has(paragraph)).length > before.length / 2;
}

/** `notes.md`, or else `notes (2).md` and so on. */
export function freeName(name: string, isFree: (name: string) => boolean): string {
  let candidate = name;
  for (let n = 2; !isFree(candidate); n++) candidate = name.replace(/(\.[^./]*)?$/, ` (${n})$1`);
  return candidate;
}
