import { computed, effect, signal } from "@preact/signals";
import { type Connection, connect } from "../../browser/bridge.ts";
import type { Host } from "../../browser/host.ts";
import type { HostState } from "../../browser/session.ts";
import { hasCode, messageOf } from "../../core/errors.ts";
import { sum } from "../../core/numbers.ts";
import { saveAppFiles } from "./offline.ts";
import { currentSettings } from "./preferences.ts";

export const LADDERS = 3;
export const state = signal<HostState>({});
export const documents = computed(() => state.value.documents ?? []);
export const passageCount = computed(() => sum(documents.value.map(({ passages }) => passages)));
export const ladders = computed(() =>
  [state.value.encoders, state.value.checkers, state.value.generator].filter((ladder) => !!ladder),
);
export const modelsReady = computed(() => ladders.value.filter(({ phase }) => phase === "ready").length === LADDERS);

let connection: Connection<Host> | undefined;
let started: Promise<void>;

/** The engine's worker, once its collection is open. */
export async function engine(): Promise<Connection<Host>> {
  await started;
  return connection!;
}

export function showProblem(error: unknown): void {
  if (!hasCode(error, "aborted")) state.value = { ...state.value, problem: messageOf(error) };
}

/** Runs a job on the engine, and shows its failure. */
export function withEngine(job: (api: Host) => Promise<unknown>): Promise<unknown> {
  return engine()
    .then(({ api }) => job(api))
    .catch(showProblem);
}

export function stopEngine(): void {
  connection?.stop();
}

/** Starts the engine afresh, as new model settings or another collection require. */
export function startEngine(): void {
  stopEngine();
  connection = connect<Host>(new Worker(new URL("../../../workers/engine.ts", import.meta.url), { type: "module" }));
  state.value = { documents: state.value.documents };
  const report = (next: HostState) => {
    state.value = { documents: state.value.documents, ...next };
  };
  started = connection.api.start(currentSettings(), { report });
  started.catch(showProblem);
}

/** Agrees to waiting downloads, and tries again whatever failed. A worker that cannot be reached is replaced. */
export function proceed(): void {
  engine()
    .then(({ api }) => api.proceed())
    .catch(startEngine);
}

effect(() => {
  if (modelsReady.value) void saveAppFiles();
});
