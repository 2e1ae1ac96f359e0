import { computed, effect, signal, untracked } from "@preact/signals";
import { counted } from "../../core/amounts.ts";
import type { Languages } from "../../core/models.ts";
import { checkCollectionName } from "../../core/storage.ts";
import { deleteIdbStore, listIdbStores } from "../../storage/idb-store.ts";
import { download } from "../download.ts";
import { chosen } from "./asking.ts";
import { conversationName } from "./conversation.ts";
import { engine, showProblem, startEngine, state, stopEngine } from "./engine.ts";
import { clearScreen } from "./library.ts";
import { forgetPreferences, prefer, preferences } from "./preferences.ts";
import { recalled, remember } from "./remembered.ts";

export const collections = signal<string[]>([]);

/** Whether the open collection had documents, and the browser has dropped it. */
export const evicted = signal(false);

/** Chromium spares this kind of storage when it evicts a site's databases. */
const filledKey = (collection: string) => `gainful-filled/${collection}`;

async function dropStore(name: string): Promise<void> {
  remember(filledKey(name));
  await deleteIdbStore(name);
}

export async function listCollections(): Promise<void> {
  collections.value = await listIdbStores().catch((error: unknown) => showProblem(error) ?? []);
}

export function openCollection(name: string): void {
  prefer({ collection: checkCollectionName(name.trim()) });
  clearScreen();
  evicted.value = false;
  chosen.value = [];
  conversationName.value = undefined;
  state.value = {};
  startEngine();
}

async function openAnother(): Promise<void> {
  const others = (await listIdbStores()).filter((name) => name !== preferences.value.collection);
  openCollection(others[0] ?? "default");
}

export async function deleteCollection(): Promise<void> {
  stopEngine();
  await dropStore(preferences.value.collection).finally(openAnother);
}

/** Every collection, model, language and setting. */
export async function deleteEverything(): Promise<void> {
  stopEngine();
  for (const name of await listIdbStores()) await dropStore(name);
  await (await import("../../storage/browser-files.ts")).browserFiles.remove("");
  for (const name of await caches.keys()) if (name.startsWith("webllm/")) await caches.delete(name);
  forgetPreferences();
  location.reload();
}

export async function exportCollection(): Promise<string> {
  const name = `${preferences.value.collection}.gainful`;
  download(name, await (await engine()).api.exportCollection());
  return `Saved as ${name}.`;
}

export async function importCollection(file: File): Promise<string> {
  const { api } = await engine();
  const { added, present, keptSelector, keptAdapter } = await api.importCollection(file);
  if ((await api.languages()) !== state.value.languages) startEngine();
  const outcome = `${counted(added.length, "document")} added, ${present} already here.`;
  const kept = [keptSelector && "tuned selector", keptAdapter && "adapter"].filter(Boolean).join(" and ");
  return kept ? `${outcome} This collection has kept its own ${kept}.` : outcome;
}

export async function setLanguages(languages: Languages): Promise<void> {
  await (await engine()).api.setLanguages(languages);
  clearScreen();
  startEngine();
}

effect(() => {
  if (state.value.ended?.ending === "deleted") untracked(openAnother).catch(showProblem);
});

const wasCreated = computed(() => state.value.created);
effect(() => {
  if (wasCreated.value) evicted.value = !!recalled(filledKey(preferences.peek().collection));
});

const isFilled = computed(() => state.value.documents && state.value.documents.length > 0);
effect(() => {
  // The list comes no sooner than word that the collection is new, but may come with it.
  const [filled, key] = [isFilled.value, filledKey(preferences.peek().collection)];
  if (filled !== undefined) queueMicrotask(() => remember(key, filled || undefined));
});
