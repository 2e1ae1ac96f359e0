import { GainfulError } from "./errors.ts";

/** The last argument of every slow call. `report` is awaited, so events arrive in order across workers. */
export interface Task<Event = never> {
  signal?: AbortSignal | undefined;
  report?: ((event: Event) => unknown) | undefined;
}

export function throwIfAborted(task: Pick<Task, "signal">): void {
  if (task.signal?.aborted) throw new GainfulError("aborted", "Stopped.");
}

/** Returns a function that runs jobs one at a time, in the order given. */
export function createQueue(): <T>(job: () => Promise<T>) => Promise<T> {
  let tail: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = tail.then(job);
    tail = result.catch(() => {});
    return result;
  };
}

/** Runs `load` on first use and shares the result. A failure is not kept, so the next call tries again. */
export function lazy<T>(load: () => Promise<T>): () => Promise<T> {
  let pending: Promise<T> | undefined;
  return () => {
    pending ??= load().catch((error: unknown) => {
      pending = undefined;
      throw error;
    });
    return pending;
  };
}

/** `lazy`, once for each key. */
export function lazyEach<Key, T>(load: (key: Key) => Promise<T>): (key: Key) => Promise<T> {
  const loaders = new Map<Key, () => Promise<T>>();
  return (key) => {
    const loader = loaders.get(key) ?? lazy(() => load(key));
    loaders.set(key, loader);
    return loader();
  };
}

/** Runs a job one at a time. Calls that come while it runs lead to one more run, and no more. */
export function coalesced(job: () => Promise<unknown>): () => Promise<unknown> {
  const inTurn = createQueue();
  let waiting: Promise<unknown> | undefined;
  return () =>
    (waiting ??= inTurn(() => {
      waiting = undefined;
      return job();
    }));
}
