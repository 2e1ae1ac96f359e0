/**
 * Changes several files of a folder at once. They are written to `drafts`, which one rename makes `committed`, and are
 * then moved to their places. Whoever comes after a crash drops the one folder, or finishes the other.
 */
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [DRAFTS, COMMITTED] = ["drafts", "committed"];

export interface FileChange {
  /** Within the folder. */
  path: string;
  /** An empty file stands for one to delete. */
  content: Uint8Array | string;
  /** Whether it must be on the disk before it counts, and so outlast a power cut. */
  flush: boolean;
}

export function isUnsettled(folder: string): boolean {
  return [DRAFTS, COMMITTED].some((name) => existsSync(join(folder, name)));
}

export function settle(folder: string): void {
  rmSync(join(folder, DRAFTS), { recursive: true, force: true });
  const committed = join(folder, COMMITTED);
  if (!existsSync(committed)) return;
  for (const name of readdirSync(committed)) {
    const [draft, target] = [join(committed, name), join(folder, decodeURIComponent(name))];
    if (statSync(draft).size) renameSync(draft, target);
    else for (const path of [target, draft]) rmSync(path, { force: true });
  }
  rmdirSync(committed);
}

/** The folder must be settled, and no other process may write to it meanwhile. */
export function commitFiles(folder: string, changes: FileChange[]): void {
  try {
    mkdirSync(join(folder, DRAFTS));
    for (const { path, content, flush } of changes) {
      mkdirSync(dirname(join(folder, path)), { recursive: true, mode: 0o700 });
      writeFileSync(join(folder, DRAFTS, encodeURIComponent(path)), content, { flush });
    }
    renameSync(join(folder, DRAFTS), join(folder, COMMITTED));
  } finally {
    settle(folder);
  }
}
