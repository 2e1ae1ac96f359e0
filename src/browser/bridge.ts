import { expose, transferHandlers, wrap } from "comlink";
import { type ErrorCode, GainfulError, messageOf } from "../core/errors.ts";
import type { Task } from "../core/task.ts";

/** What comlink cannot carry by itself: a task's signal and reports, and our errors' codes. */

interface RemoteTask {
  report(event: unknown): unknown;
  /** Whether it was aborted, once it has been or its call has ended. */
  aborted(): Promise<boolean>;
}

const thrown = transferHandlers.get("throw")!;

/** How engines and runtimes say that an allocation failed. */
const OUT_OF_MEMORY = /out of memory|allocation failed|could not allocate|unable to grow|bad_alloc|memory\.grow/i;

function workerError(detail: string): GainfulError {
  const message = OUT_OF_MEMORY.test(detail)
    ? "This device ran out of memory. Close other tabs, or use a smaller model or file, and try again."
    : `A background worker crashed (${detail}). What was stored is safe. Try again.`;
  return new GainfulError("back-end", message);
}

/** A task on its way to a worker. */
class SentTask {
  private readonly channel = new MessageChannel();
  private readonly over = new AbortController();

  constructor({ signal, report }: Task<unknown>) {
    const remote: RemoteTask = {
      report: async (event) => void (await report?.(event)),
      aborted: () =>
        new Promise((resolve) => {
          if (signal?.aborted || this.over.signal.aborted) resolve(!!signal?.aborted);
          signal?.addEventListener("abort", () => resolve(true), { signal: this.over.signal });
          this.over.signal.addEventListener("abort", () => resolve(false));
        }),
    };
    expose(remote, this.channel.port1);
  }

  get port(): MessagePort {
    return this.channel.port2;
  }

  /** Until the worker has its reply, both ends hold on to the channel and to all that the task refers to. */
  release(): void {
    this.over.abort();
  }
}

const isTask = (value: unknown): value is Task<unknown> =>
  value instanceof Object && ("signal" in value || "report" in value);

transferHandlers.set("task", {
  canHandle: (value): value is SentTask => value instanceof SentTask,
  serialize: ({ port }: SentTask) => [port, [port]],
  deserialize(port: MessagePort): Task<unknown> {
    const [remote, controller] = [wrap<RemoteTask>(port), new AbortController()];
    void remote.aborted().then((aborted) => aborted && controller.abort());
    return { signal: controller.signal, report: (event) => remote.report(event) };
  },
});

transferHandlers.set("throw", {
  canHandle: thrown.canHandle,
  serialize({ value }: { value: unknown }) {
    const error = OUT_OF_MEMORY.test(messageOf(value)) ? workerError(messageOf(value)) : value;
    return [{ code: error instanceof GainfulError ? error.code : undefined, message: messageOf(error) }, []];
  },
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
export function connect<T extends Api<T>>(worker: Worker, onCrash?: (error: Error) => void): Connection<T> {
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
    end(workerError(event.message || "it could not start"));
    onCrash?.(ended!);
  });
  const call = (method: string, args: unknown[]) =>
    new Promise((resolve, reject) => {
      if (ended) throw ended;
      waiting.add(reject);
      const sent = args.map((value) => (isTask(value) ? new SentTask(value) : value));
      remote[method]!(...sent)
        .then(resolve, reject)
        .finally(() => {
          waiting.delete(reject);
          for (const value of sent) if (value instanceof SentTask) value.release();
        });
    });
  const api = new Proxy({} as T, {
    get:
      (_, method: string) =>
      (...args: unknown[]) =>
        call(method, args),
  });
  return { api, stop: () => end(new GainfulError("aborted", "Stopped.")) };
}
