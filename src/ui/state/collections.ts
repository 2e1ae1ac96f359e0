import { effect, signal } from "@preact/signals";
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

export const collections = signal<string[]>([]);

export async function listCollections(): Promise<void> {
  collections.value = await listIdbStores();
}

export function openCollection(name: string): void {
  prefer({ collection: checkCollectionName(name.trim()) });
  clearScreen();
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
  await deleteIdbStore(preferences.value.collection).finally(openAnother);
}

/** Every collection, model, language and setting. */
export async function deleteEverything(): Promise<void> {
  stopEngine();
  for (const name of await listIdbStores()) await deleteIdbStore(name);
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
  if (state.value.deleted) openAnother().catch(showProblem);
});
