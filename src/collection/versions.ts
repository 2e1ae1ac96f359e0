import { freeName } from "../core/names.ts";
import type { InputFile } from "../core/reading.ts";
import { shareIn, terms } from "../core/terms.ts";
import type { Held } from "./held.ts";
import type { Shelf } from "./shelf.ts";

export type Status = "added" | "replaced" | "unchanged" | "duplicate";

/** How a file stands to the documents that are held. */
export interface Placement {
  status: Status;
  name: string;
  /** The document with the same content. */
  twin?: Held;
  /** An earlier version with other content, which has to go. */
  outdated?: Held;
}

/** Whether half of the shorter text's pairs of words are in the other too. */
function areVersions(a: string, b: string): boolean {
  const pairsOf = (text: string) => new Set(terms(text.slice(0, 1e6)).map((term, i, all) => `${all[i - 1]} ${term}`));
  const [few, many] = [pairsOf(a), pairsOf(b)].sort((x, y) => x.size - y.size);
  return shareIn(few!, many!) >= 0.5;
}

/** Different files share names, so a name alone never makes one an earlier version of another. */
function earlierVersion(shelf: Shelf, { name, origin, revises }: InputFile, text?: string): Held | undefined {
  if (origin) return shelf.find("origin", origin);
  const namesake = revises && text ? shelf.find("name", name) : undefined;
  if (!namesake || namesake.record().text === text) return namesake;
  // Without its original, the old version could not be brought back.
  return namesake.details.source && areVersions(namesake.record().text, text!) ? namesake : undefined;
}

export function place(shelf: Shelf, file: InputFile, { id, text }: { id: string; text: string }): Placement {
  const twin = shelf.find("id", id);
  const earlier = earlierVersion(shelf, file, twin ? undefined : text);
  if (twin) {
    const { name } = twin.details;
    if (earlier === twin) return { status: "unchanged", name, twin };
    return { status: name === file.name ? "unchanged" : "duplicate", name, twin, outdated: earlier };
  }
  if (earlier) return { status: "replaced", name: earlier.details.name, outdated: earlier };
  return { status: "added", name: freeName(file.name, (taken) => !!shelf.find("name", taken)) };
}
