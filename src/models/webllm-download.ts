import { md5, sha256, sha384 } from "hash-wasm";
import { GainfulError, messageOf } from "../core/errors.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import type { Checksum } from "./webllm-catalogue.ts";

const ATTEMPTS = 4;
const STALL_MS = 60_000;
const HASHES = { md5, sha256, sha384 };

async function fetchOnce(url: string, task: Task<number>): Promise<Blob> {
  const stalled = new AbortController();
  const watch = () => setTimeout(() => stalled.abort(new Error("the connection stalled")), STALL_MS);
  let timer = watch();
  try {
    const signal = task.signal ? AbortSignal.any([task.signal, stalled.signal]) : stalled.signal;
    const response = await fetch(url, { signal, cache: "no-store" });
    if (!response.ok || !response.body) {
      const remedy = response.status === 429 || response.status >= 500 ? "Try again later" : "Check the model source";
      throw new GainfulError("download", `${url} answered ${response.status}. ${remedy}.`);
    }
    const reader = response.body.getReader();
    const pieces: BlobPart[] = [];
    let held = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      pieces.push(next.value);
      held += next.value.length;
      await task.report?.(held);
    }
    return new Blob(pieces);
  } finally {
    clearTimeout(timer);
  }
}

/** A whole file, in memory. Reports how many bytes have arrived. */
export async function fetchWhole(url: string, task: Task<number>): Promise<Blob> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await fetchOnce(url, task);
    } catch (cause) {
      throwIfAborted(task);
      if (cause instanceof GainfulError) throw cause;
      if (attempt === ATTEMPTS) {
        const remedy = "Check the connection and try again: finished files are kept";
        throw new GainfulError("download", `Could not download ${url} (${messageOf(cause)}). ${remedy}.`, cause);
      }
      await new Promise((resolve) => setTimeout(resolve, 250 * attempt));
    }
  }
}

export async function hasChecksum(file: Blob, { algorithm, hex }: Checksum): Promise<boolean> {
  return (await HASHES[algorithm](new Uint8Array(await file.arrayBuffer()))) === hex;
}
