import type { Collection } from "../collection/collection.ts";
import type { Conversation } from "../collection/conversations.ts";
import { type DocumentRecord, packRecord, plainRecord, type StoredDocument } from "../collection/records.ts";
import { contentHash } from "../core/hash.ts";
import { freeName } from "../core/names.ts";
import type { Change, Store } from "../core/storage.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { bundlesIn, type Keyed, zipRecords } from "./record-zip.ts";
import { CARRIED, type Carried } from "./schemas.ts";

export interface Imported {
  /** The names of the documents that were new. */
  added: string[];
  /** How many the collection had already. */
  present: number;
  /** Whether the archive's tuned selector was left out, because the collection has its own. */
  keptSelector: boolean;
  /** The same for its generator's adapter. */
  keptAdapter: boolean;
}

export function exportCollection({ store }: Collection): ReadableStream<Uint8Array<ArrayBuffer>> {
  return zipRecords(async function* (table) {
    for (const key of await store.keys(table)) {
      const stored = await store.get(table, key);
      // The keyword index is quicker to build again than to check.
      if (stored !== undefined) yield [key, table === "documents" ? plainRecord(stored as StoredDocument) : stored];
    }
  });
}

/** Another conversation of its name keeps that name. */
async function importConversation(store: Store, given: Conversation, renamed: Map<string, string>): Promise<void> {
  const rename = (name: string) => renamed.get(name) ?? name;
  const turns = JSON.parse(JSON.stringify(given.turns), (key, value) => (key === "document" ? rename(value) : value));
  for (let n = 1; ; n++) {
    const name = n > 1 ? `${given.name} (${n})` : given.name;
    const key = await contentHash(name);
    const held = await store.get<Conversation>("conversations", key);
    if (!held)
      return store.put("conversations", key, { ...given, name, turns, documents: given.documents.map(rename) });
    if (held.time === given.time) return;
  }
}

/**
 * Adds an archive's records to a collection. The whole archive is checked before anything is written, and nothing that
 * the collection holds is overwritten, so an import that was cut short can be run again.
 */
export async function importCollection(
  collection: Collection,
  archive: Blob,
  task: Task<{ done: number; total: number }> = {},
): Promise<Imported> {
  const bundles = await bundlesIn(archive);
  let done = 0;
  const step = async () => {
    throwIfAborted(task);
    await task.report?.({ done: ++done, total: 2 * bundles.length });
  };
  for (const { read } of bundles) await read().then(step);

  return collection.rewrite(async (store, own) => {
    const held = new Map<Carried, Set<string>>();
    for (const table of CARRIED) held.set(table, new Set(await store.keys(table)));
    const [names, origins] = [new Set(own.map(({ name }) => name)), new Set(own.map(({ origin }) => origin))];
    const [ownNames, renamed] = [new Map(own.map(({ id, name }) => [id, name])), new Map<string, string>()];
    const result: Imported = { added: [], present: 0, keptSelector: false, keptAdapter: false };
    /** What to store of a record, if anything. */
    const merged = (table: Carried, [key, value]: Keyed): unknown => {
      const isHeld = held.get(table)!.has(key);
      held.get(table)!.add(key);
      if (table === "documents") {
        const record = value as DocumentRecord;
        const name = ownNames.get(key) ?? freeName(record.name, (taken) => names.has(taken));
        renamed.set(record.name, name);
        names.add(name);
        if (isHeld) return void result.present++;
        result.added.push(name);
        return packRecord({ ...record, id: key, name, origin: origins.has(record.origin) ? undefined : record.origin });
      }
      result.keptSelector ||= isHeld && table === "learned" && key === "selector";
      result.keptAdapter ||= isHeld && table === "learned" && key === "aligned";
      if (isHeld || (key === "multilingual" && own.length)) return undefined;
      const documents = (value as { documents?: string[] }).documents?.map((name) => renamed.get(name));
      if (documents?.includes(undefined)) return undefined;
      return documents ? { ...value!, documents } : value;
    };
    for (const { table, read } of bundles) {
      await step();
      const records = await read();
      if (table === "conversations") {
        for (const [, value] of records) await importConversation(store, value as Conversation, renamed);
      } else {
        const changes = records.map((record): Change => [table, record[0], merged(table, record)]);
        await store.commit(changes.filter(([, , value]) => value !== undefined));
      }
    }
    return result;
  });
}
