import { GainfulError, messageOf } from "../core/errors.ts";
import { type Task, throwIfAborted } from "../core/task.ts";

const ATTEMPTS = 4;
const STALL_MS = 60_000;

export interface Sink {
  /** Bytes that are already held. */
  held: number;
  /** Reading stops once this many have come. */
  limit?: number;
  write(bytes: Uint8Array<ArrayBuffer>, position: number): unknown;
}

async function fetchRest(url: string, sink: Sink, task: Task<number>): Promise<void> {
  const ending = new AbortController();
  const watch = () => setTimeout(() => ending.abort(new Error("the connection stalled")), STALL_MS);
  let timer = watch();
  try {
    const signal = task.signal ? AbortSignal.any([task.signal, ending.signal]) : ending.signal;
    const headers: Record<string, string> = sink.held ? { Range: `bytes=${sink.held}-` } : {};
    const response = await fetch(url, { headers, signal, cache: "no-store" });
    if (!response.ok || !response.body) {
      const remedy = response.status === 429 || response.status >= 500 ? "Try again later" : "Check the model source";
      throw new GainfulError("download", `${url} answered ${response.status}. ${remedy}.`);
    }
    // A server without ranges starts from the beginning.
    if (response.status !== 206) sink.held = 0;
    const reader = response.body.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      await sink.write(next.value, sink.held);
      sink.held += next.value.length;
      if (sink.held > (sink.limit ?? Infinity)) return;
      await task.report?.(sink.held);
    }
  } finally {
    clearTimeout(timer);
    ending.abort();
  }
}

/** Streams a file into a sink, and reports the bytes held. A cut connection is retried from where it stopped. */
export async function fetchInto(url: string, sink: Sink, task: Task<number>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await fetchRest(url, sink, task);
    } catch (cause) {
      throwIfAborted(task);
      if (cause instanceof GainfulError) throw cause;
      if (attempt === ATTEMPTS) {
        const remedy = "Check the connection and try again: it will resume";
        throw new GainfulError("download", `Could not download ${url} (${messageOf(cause)}). ${remedy}.`, cause);
      }
      await new Promise((resolve) => setTimeout(resolve, 250 * attempt));
    }
  }
}
