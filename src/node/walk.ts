import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";

/** Every file under a folder, in name order. Hidden entries are skipped, and a linked folder is entered once. */
export async function filesUnder(folder: string, seen = new Set<string>()): Promise<string[]> {
  const real = await realpath(folder);
  if (seen.has(real)) return [];
  seen.add(real);
  const found: string[] = [];
  for (const name of (await readdir(folder)).filter((entry) => !entry.startsWith(".")).sort()) {
    const path = join(folder, name);
    // What cannot be listed is passed on as a file, so that whoever opens it reports why.
    const inner = await stat(path)
      .then((entry) => (entry.isDirectory() ? filesUnder(path, seen) : [path]))
      .catch(() => [path]);
    for (const file of inner) found.push(file);
  }
  return found;
}
