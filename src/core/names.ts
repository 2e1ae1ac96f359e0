/** `notes.md`, or else `notes (2).md` and so on. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let candidate = name;
  for (let n = 2; isTaken(candidate); n++) candidate = name.replace(/(\.[^./]*)?$/, ` (${n})$1`);
  return candidate;
}
