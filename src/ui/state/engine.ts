import { computed, effect, signal } from "@preact/signals";
import { type Connection, connect } from "../../browser/bridge.ts";
import type { Host } from "../../browser/host.ts";
import type { HostState } from "../../browser/session.ts";
import { GainfulError, hasCode, messageOf } from "../../core/errors.ts";
import { sum } from "../../core/numbers.ts";
import { throwIfAborted } from "../../core/task.ts";
import { saveAppFiles } from "./offline.ts";
import { currentSettings } from "./preferences.ts";

const INSECURE = "Browsers give storage and threads only to a secure page. Open this one over HTTPS, or on localhost.";

export const LADDERS = 3;
export const state = signal<HostState>({});
export const documents = computed(() => state.value.documents ?? []);
export const passageCount = computed(() => sum(documents.value.map(({ passages }) => passages)));
export const ladders = computed(() =>
  [state.value.encoders, state.value.checkers, state.value.generator].filter((ladder) => !!ladder),
);
export const modelsReady = computed(() => ladders.value.filter(({ phase }) => phase === "ready").length === LADDERS);

let started: Promise<Connection<Host>>;
let stopping = new AbortController();

/** The engine's worker, once its collection is open. */
export function engine(): Promise<Connection<Host>> {
  return started;
}

export function showProblem(error: unknown): undefined {
  if (!hasCode(error, "aborted")) state.value = { ...state.value, problem: messageOf(error) };
}

/** Runs a job on the engine, and shows its failure. */
export function withEngine(job: (api: Host) => Promise<unknown>): Promise<unknown> {
  return engine()
    .then(({ api }) => job(api))
    .catch(showProblem);
}

export function stopEngine(): void {
  stopping.abort();
}

/** Starts the engine afresh, as new model settings or another collection require. */
export function startEngine(ready?: Promise<void>): void {
  stopEngine();
  stopping = new AbortController();
  const { signal } = stopping;
  state.value = { documents: state.value.documents };
  const report = (next: HostState) => {
    if (!signal.aborted) state.value = { documents: state.value.documents, ...next };
  };
  const start = async () => {
    await ready;
    throwIfAborted({ signal });
    if (!isSecureContext) throw new GainfulError("storage", INSECURE);
    const worker = new Worker(new URL("../../../workers/engine.ts", import.meta.url), { type: "module" });
    const connection = connect<Host>(worker, showProblem);
    signal.addEventListener("abort", connection.stop);
    connection.api.watch({ report }).catch(() => {});
    await connection.api.start(currentSettings());
    return connection;
  };
  started = start();
  started.catch(showProblem);
}

/** Agrees to waiting downloads, and tries again whatever failed. A worker that cannot be reached is replaced. */
export function proceed(): void {
  engine()
    .then(({ api }) => api.proceed())
    .catch(() => startEngine());
}

effect(() => {
  if (modelsReady.value) void saveAppFiles();
});
