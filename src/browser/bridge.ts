import { expose, proxy, type Remote, transferHandlers, wrap } from "comlink";
import { type ErrorCode, GainfulError, messageOf } from "../core/errors.ts";
import type { Task } from "../core/task.ts";

/** What comlink cannot carry by itself: a task's signal and reports, and our errors' codes. */

interface RemoteTask {
  report(event: unknown): unknown;
  aborted(): Promise<void>;
}

const proxies = transferHandlers.get("proxy")!;
const thrown = transferHandlers.get("throw")!;

transferHandlers.set("task", {
  canHandle: (value): value is Task<unknown> => value instanceof Object && ("signal" in value || "report" in value),
  serialize({ signal, report }: Task<unknown>) {
    const remote: RemoteTask = {
      report: async (event) => void (await report?.(event)),
      aborted: () =>
        new Promise((resolve) => (signal?.aborted ? resolve() : signal?.addEventListener("abort", () => resolve()))),
    };
    return proxies.serialize(proxy(remote));
  },
  deserialize(port): Task<unknown> {
    const remote = proxies.deserialize(port) as Remote<RemoteTask>;
    const controller = new AbortController();
    void remote.aborted().then(() => controller.abort());
    return { signal: controller.signal, report: (event) => remote.report(event) };
  },
});

transferHandlers.set("throw", {
  canHandle: thrown.canHandle,
  serialize: ({ value }: { value: unknown }) => [
    { code: value instanceof GainfulError ? value.code : undefined, message: messageOf(value) },
    [],
  ],
  deserialize({ code, message }: { code?: ErrorCode; message: string }) {
    throw code ? new GainfulError(code, message) : new Error(message);
  },
});

/** Every method returns a promise. */
type Api<T> = { [K in keyof T]: (...args: never[]) => Promise<unknown> };

export function serve<T extends Api<T>>(api: T): void {
  expose(api);
}

export interface Connection<T> {
  api: T;
  stop(): void;
}

/** A worker's methods. If it crashes or is stopped they reject, where comlink's would wait for ever. */
export function connect<T extends Api<T>>(worker: Worker): Connection<T> {
  const remote = wrap<Record<string, (...args: unknown[]) => unknown>>(worker);
  const waiting = new Set<(error: Error) => void>();
  let ended: Error | undefined;
  const end = (error: Error) => {
    ended ??= error;
    worker.terminate();
    for (const reject of waiting) reject(ended);
  };
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    end(new GainfulError("back-end", event.message || "a worker could not start"));
  });
  const call = (method: string, args: unknown[]) =>
    new Promise((resolve, reject) => {
      if (ended) throw ended;
      waiting.add(reject);
      remote[method]!(...args)
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  const api = new Proxy({} as T, {
    get:
      (_, method: string) =>
      (...args: unknown[]) =>
        call(method, args),
  });
  return { api, stop: () => end(new GainfulError("aborted", "Stopped.")) };
}
