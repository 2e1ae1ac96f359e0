import { GainfulError, messageOf } from "../core/errors.ts";
import { type Task, throwIfAborted } from "../core/task.ts";

/** In a row, without getting any further. */
const ATTEMPTS = 4;
const STALL_MS = 60_000;

export interface Sink {
  /** Bytes that are already held. */
  held: number;
  /** The file's size, if it is known. Fewer bytes count as a cut, and reading stops once more have come. */
  size?: number;
  write(bytes: Uint8Array<ArrayBuffer>, position: number): unknown;
}

/** Sign-in pages and some hosts' pages for a missing file come with a status of 200. */
export function isWebPage({ headers }: Response): boolean {
  return !!headers.get("Content-Type")?.includes("text/html");
}

function refusal(url: string, { ok, status, headers }: Response): GainfulError {
  // The hub gives the wait in a header of its own.
  const seconds = Number(headers.get("Retry-After") ?? /\bt=(\d+)/.exec(headers.get("RateLimit") ?? "")?.[1]);
  const later = seconds > 0 ? `Try again in ${seconds} s` : "Try again later";
  const outcome = ok
    ? "with a web page. Sign in to the network if it asks, or check the model source"
    : `${status}. ${status === 429 || status >= 500 ? later : "Check the model source"}`;
  return new GainfulError("download", `${url} answered ${outcome}.`);
}

async function fetchRest(url: string, sink: Sink, task: Task<number>): Promise<void> {
  const ending = new AbortController();
  const watch = () => setTimeout(() => ending.abort(new Error("the connection stalled")), STALL_MS);
  let timer = watch();
  try {
    const signal = task.signal ? AbortSignal.any([task.signal, ending.signal]) : ending.signal;
    const headers: Record<string, string> = sink.held ? { Range: `bytes=${sink.held}-` } : {};
    const response = await fetch(url, { headers, signal, cache: "no-store", referrerPolicy: "no-referrer" });
    // The server's file ends before what is held does, which its checksum will show.
    if (response.status === 416) return;
    if (!response.ok || !response.body || isWebPage(response)) throw refusal(url, response);
    // A server without ranges starts from the beginning.
    if (response.status !== 206) sink.held = 0;
    const reader = response.body.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      await sink.write(next.value, sink.held);
      sink.held += next.value.length;
      if (sink.held > (sink.size ?? Infinity)) return;
      await task.report?.(sink.held);
    }
    if (sink.held < (sink.size ?? 0)) throw new Error("it ended early");
  } finally {
    clearTimeout(timer);
    ending.abort();
  }
}

/** Streams a file into a sink, and reports the bytes held. A cut connection is retried from where it stopped. */
export async function fetchInto(url: string, sink: Sink, task: Task<number>): Promise<void> {
  for (let attempt = 1, furthest = sink.held; ; attempt++) {
    try {
      return await fetchRest(url, sink, task);
    } catch (cause) {
      throwIfAborted(task);
      if (cause instanceof GainfulError) throw cause;
      if (sink.held > furthest) [attempt, furthest] = [1, sink.held];
      if (attempt === ATTEMPTS) {
        const remedy = "Check the connection and try again: it will resume";
        throw new GainfulError("download", `Could not download ${url} (${messageOf(cause)}). ${remedy}.`, cause);
      }
      await new Promise((resolve) => setTimeout(resolve, 250 * attempt));
    }
  }
}
