import { Collection } from "../collection/collection.ts";
import { GainfulError } from "../core/errors.ts";
import type { Languages } from "../core/models.ts";
import { checkCollectionName } from "../core/storage.ts";
import { Engine } from "../engine/engine.ts";
import { GENERATORS, HUB } from "../models/catalogue.ts";
import type { ModelProgress } from "../models/prepare.ts";
import { deleteIdbStore, listIdbStores, openIdbStore } from "../storage/idb-store.ts";
import { browserModels, type LadderStates } from "./model-ladders.ts";
import { browserReaders } from "./readers.ts";

export interface OpenOptions {
  /** Default `default`. */
  collection?: string;
  /** The hub id of a SmolLM2 model. Default: the best for this device. */
  generator?: string;
  /** Where models come from: an address with the hub's layout, or a folder's files. Default the hub. */
  models?: string | Blob[];
  /** The search models. A collection remembers the choice. Default `english`. */
  languages?: Languages;
  /** Default true: a GPU is used if there is one. */
  gpu?: boolean;
  /** Called as a model is downloaded and converted. */
  onProgress?: (progress: ModelProgress) => void;
  /** Called when a change that was cut short has been put right, or another back end has taken over. */
  onNotice?: (notice: string) => void;
}

/** The engine on the caller's thread, with its records in IndexedDB and its models and readers in workers. */
export async function open(options: OpenOptions = {}): Promise<Engine> {
  const { collection: name = "default", generator = "auto", models = HUB, gpu = true, onProgress, onNotice } = options;
  const ids = GENERATORS.map(({ id }) => id);
  if (!["auto", ...ids].includes(generator))
    throw new GainfulError("usage", `In a browser, the generator is ${ids.join(" or ")}.`);
  const collection = new Collection(await openIdbStore(checkCollectionName(name)), onNotice);
  await collection.refresh();
  if (options.languages) await collection.setLanguages(options.languages);
  const told = new Set<string>();
  const show = (states: LadderStates) => {
    for (const state of Object.values(states)) {
      if (state.phase === "loading" && state.progress) onProgress?.(state.progress);
      for (const notice of state.notices) if (!told.has(notice) && told.add(notice)) onNotice?.(notice);
    }
  };
  const source = typeof models === "string" ? new URL(models, location.href).href : models;
  const settings = { collection: name, generator, source, gpu: gpu ? "auto" : "off" } as const;
  const loaded = browserModels(settings, await collection.languages(), show, false);
  return new Engine(collection, loaded.models, browserReaders());
}

export async function listCollections(): Promise<{ name: string }[]> {
  return (await listIdbStores()).map((name) => ({ name }));
}

export async function deleteCollection(name: string): Promise<void> {
  await deleteIdbStore(checkCollectionName(name));
}
