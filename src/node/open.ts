import { join } from "node:path";
import { Collection } from "../collection/collection.ts";
import type { Models } from "../core/models.ts";
import { checkCollectionName } from "../core/storage.ts";
import { lazy } from "../core/task.ts";
import { Engine } from "../engine/engine.ts";
import { openFolderStore } from "../storage/folder-store.ts";
import type { ModelOptions } from "./models.ts";
import { DEFAULT_STORE } from "./paths.ts";
import { nodeReaders } from "./readers.ts";

export interface OpenOptions extends ModelOptions {
  /** The folder that holds collections. Default: the user's data folder. */
  store?: string;
  /** Default `default`. */
  collection?: string;
  /** Called when a change that was cut short has been put right. */
  onNotice?: (notice: string) => void;
}

/** The runtimes take a while to import, and listing or removing needs none of them. */
function deferredModels(options: ModelOptions): Models {
  const models = lazy(async () => (await import("./models.ts")).nodeModels(options));
  return {
    embedder: async () => (await models()).embedder(),
    selector: async () => (await models()).selector(),
    adapter: async (name) => (await models()).adapter(name),
    judge: async () => (await models()).judge(),
    extractor: async () => (await models()).extractor(),
    student: async () => (await models()).student(),
    policy: async () => (await models()).policy(),
    generator: async () => (await models()).generator(),
  };
}

/**
 * ```ts
 * const engine = await open({ store: "./store" });
 * await engine.add([{ name: "notes.md", content: new Blob(["The gate code is 4471."]) }]);
 * await engine.embed();
 * const { answer } = await engine.ask("What is the gate code?");
 * ```
 */
export async function open(options: OpenOptions = {}): Promise<Engine> {
  const { store = DEFAULT_STORE, collection: name = "default" } = options;
  const collection = new Collection(await openFolderStore(join(store, checkCollectionName(name))), options.onNotice);
  await collection.refresh();
  if (options.languages) await collection.setLanguages(options.languages);
  return new Engine(collection, deferredModels({ ...options, languages: await collection.languages() }), nodeReaders);
}
