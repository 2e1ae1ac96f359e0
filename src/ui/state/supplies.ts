import type { Supplies } from "../../../workers/supplies.ts";
import { connect } from "../../browser/bridge.ts";
import { GENERATOR, GENERATORS, modelsFor } from "../../models/catalogue.ts";
import type { ModelProgress } from "../../models/prepare.ts";
import { download } from "../download.ts";
import { startEngine, state } from "./engine.ts";
import { currentSettings } from "./preferences.ts";

type Report = (progress: ModelProgress) => void;

export async function withSupplies<Result>(job: (api: Supplies) => Promise<Result>): Promise<Result> {
  const worker = new Worker(new URL("../../../workers/supplies.ts", import.meta.url), { type: "module" });
  const { api, stop } = connect<Supplies>(worker);
  return job(api).finally(stop);
}

/** The models that this collection needs on a machine with no GPU. */
export function packedModels() {
  const generator = GENERATORS.find(({ id }) => id === currentSettings().generator) ?? GENERATOR;
  return modelsFor([state.value.languages ?? "english"], generator);
}

export async function savePack(report: Report): Promise<string> {
  const pack = await withSupplies((api) => api.savePack(currentSettings().source, packedModels(), { report }));
  download("gainful-models.zip", pack);
  return "Saved as gainful-models.zip.";
}

export async function loadPack(file: File, report: Report): Promise<string> {
  const names = await withSupplies((api) => api.loadPack(file, { report }));
  startEngine();
  return `Loaded ${names.join(", ")}.`;
}
