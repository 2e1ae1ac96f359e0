import { randomUUID } from "node:crypto";
import { rename, rm } from "node:fs/promises";

/** Has `write` make a draft beside a file, which is then replaced whole or not at all. */
export async function replaceFile(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await write(draft);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw error;
  }
}
