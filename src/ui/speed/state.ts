import { computed, signal } from "@preact/signals";
import type { Host } from "../../browser/host.ts";
import { deleteIdbStore, SPEED_COLLECTION } from "../../storage/idb-store.ts";
import { download } from "../download.ts";
import sample from "../sample.json" with { type: "json" };
import { engine, LADDERS, ladders, showProblem, startEngine, state, stopEngine } from "../state/engine.ts";
import { preferences } from "../state/preferences.ts";
import { type Figure, STAGES, WARM_UP } from "./stages.ts";
import { sampleWorkload } from "./workload.ts";

const PASSAGES = WARM_UP + 200;

export const figures = signal<Record<string, Figure>>({});
export const phase = signal<"waiting" | "running" | "finished">("waiting");
/** Whether every model has passed its self-test or has failed for good. */
export const settled = computed(
  () => ladders.value.filter(({ phase }) => phase === "ready" || phase === "failed").length === LADDERS,
);

async function dropCollection(): Promise<void> {
  stopEngine();
  await deleteIdbStore(SPEED_COLLECTION);
}

/** Starts the engine on an empty collection of its own. The choice of processor is not stored. */
export async function start(gpu = preferences.value.gpu): Promise<void> {
  preferences.value = { ...preferences.value, collection: SPEED_COLLECTION, gpu };
  state.value = {};
  figures.value = {};
  phase.value = "waiting";
  await dropCollection();
  startEngine();
}

/** Times each stage whose models are running. */
export async function run(): Promise<void> {
  phase.value = "running";
  try {
    const texts = await Promise.all(sample.files.map(async (name) => (await fetch(`sample/${name}`)).text()));
    const [workload, { api }] = [sampleWorkload(texts.join("\n"), PASSAGES), await engine()];
    for (const stage of STAGES) {
      if (!stage.needs.every((ladder) => state.value[ladder]?.phase === "ready")) continue;
      const figure = await stage.run(api, workload);
      figures.value = { ...figures.value, [stage.name]: figure };
    }
  } catch (error) {
    showProblem(error);
  }
  await dropCollection();
  phase.value = "finished";
}

export async function save(): Promise<void> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
  const { vendor, architecture, description, isFallbackAdapter } = adapter?.info ?? {};
  const result = {
    date: new Date().toISOString(),
    browser: navigator.userAgent,
    cores: navigator.hardwareConcurrency,
    threads: crossOriginIsolated,
    gpu: adapter && { vendor, architecture, description, isFallbackAdapter, features: [...adapter.features].sort() },
    selfTests: ladders.value,
    problem: state.value.problem,
    figures: figures.value,
  };
  download("gainful-speed.json", new Blob([JSON.stringify(result, null, 2)], { type: "application/json" }));
}

declare global {
  /** For `npm run bench`, which times the same stages on its own passages. */
  var speedEngine: () => Promise<{ api: Host }>;
}
globalThis.speedEngine = engine;
