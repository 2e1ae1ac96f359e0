/** Locks that the system holds, and so lets go of when their process dies. */
import { closeSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { tryLock, waitForLockSync } from "fs-native-extensions";
import { storageError } from "../core/storage.ts";

export const LOCKS = "locks";
const POLL_MS = 10;

function openLock(folder: string, name: string): number {
  try {
    mkdirSync(join(folder, LOCKS), { recursive: true, mode: 0o700 });
    return openSync(join(folder, LOCKS, name), "a");
  } catch (cause) {
    return storageError(cause);
  }
}

/** For a job that never waits, and so is soon over. */
export function briefly(folder: string, name: string, job: () => void): void {
  const lock = openLock(folder, name);
  try {
    waitForLockSync(lock);
    job();
  } finally {
    closeSync(lock);
  }
}

/** It polls, because a blocking wait would take a thread that the holder may need. */
export async function holding<Result>(
  folder: string,
  name: string,
  job: () => Promise<Result>,
  ifBusy?: () => Promise<Result>,
): Promise<Result> {
  const lock = openLock(folder, name);
  try {
    while (!tryLock(lock)) {
      if (ifBusy) return await ifBusy();
      await setTimeout(POLL_MS);
    }
    return await job();
  } finally {
    closeSync(lock);
  }
}
