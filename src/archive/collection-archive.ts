/** A collection as a zip archive: a manifest, and a CBOR file for each record. */
import { Encoder } from "cbor-x/index-no-eval";
import * as v from "valibot";
import { GainfulError, messageOf } from "../core/errors.ts";
import { contentHash } from "../core/hash.ts";
import { freeName } from "../core/names.ts";
import { newerFormatError, STORE_FORMAT, type Store } from "../core/storage.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { checkLimit } from "../documents/limits.ts";
import { listZip, type Zipped } from "../documents/zip.ts";
import type { Collection } from "../engine/collection.ts";
import type { Conversation } from "../engine/conversations.ts";
import { type DocumentRecord, packRecord, plainRecord, type StoredDocument } from "../engine/records.ts";
import { CARRIED, type Carried, SCHEMAS } from "./schemas.ts";
import { type Packed, zipStream } from "./zip-writer.ts";

const MANIFEST = "gainful-collection.json";
const Manifest = v.object({ format: v.number(), records: v.optional(v.array(v.string()), []) });
const RECORD_PATH = /^(\w+)\/([\w-]{1,80})\.cbor$/;
const cbor = new Encoder({ useRecords: false, tagUint8Array: true });

export interface Imported {
  /** The names of the documents that were new. */
  added: string[];
  /** How many the collection had already. */
  present: number;
  /** Whether the archive's tuned selector was left out, because the collection has its own. */
  keptSelector: boolean;
}

export function exportCollection({ store }: Collection): ReadableStream<Uint8Array<ArrayBuffer>> {
  async function* files(): AsyncGenerator<Packed> {
    const records: string[] = [];
    for (const table of CARRIED) {
      for (const key of await store.keys(table)) {
        const stored = await store.get(table, key);
        if (stored === undefined) continue;
        // The keyword index is quicker to build again than to check.
        const value = table === "documents" ? plainRecord(stored as StoredDocument) : stored;
        const content = new Blob([cbor.encode(value) as Uint8Array<ArrayBuffer>]);
        records.push(`${table}/${key}.cbor`);
        yield { path: records.at(-1)!, content, compress: table !== "originals" && table !== "vectors" };
      }
    }
    yield { path: MANIFEST, content: new Blob([JSON.stringify({ format: STORE_FORMAT, records })]) };
  }
  return zipStream(files());
}

async function parsed<Value>(file: Zipped, parse: (bytes: Uint8Array) => Value): Promise<Value> {
  checkLimit("documentUnpacked", file.size);
  const bytes = new Uint8Array(await (await file.blob()).arrayBuffer());
  try {
    return parse(bytes);
  } catch (cause) {
    throw new GainfulError(
      "unreadable",
      `It is damaged at ${file.path} (${messageOf(cause)}). Export it again.`,
      cause,
    );
  }
}

async function recordsIn(archive: Blob) {
  const files = await listZip(archive, (_, bytes) => checkLimit("collectionUnpacked", bytes));
  const manifest = files.find(({ path }) => path === MANIFEST);
  if (!manifest) throw new GainfulError("unreadable", "It is not an exported collection. To read its files, add it.");
  const { format, records } = await parsed(manifest, (bytes) =>
    v.parse(Manifest, JSON.parse(new TextDecoder().decode(bytes))),
  );
  if (format > STORE_FORMAT) throw newerFormatError();
  const paths = new Set(files.map(({ path }) => path));
  const missing = records.find((path) => !paths.has(path));
  if (missing) throw new GainfulError("unreadable", `It is damaged: ${missing} is missing. Export it again.`);
  return CARRIED.flatMap((table) =>
    files.flatMap((file) => {
      const [, folder, key] = RECORD_PATH.exec(file.path) ?? [];
      const read = () => parsed<unknown>(file, (bytes) => v.parse(SCHEMAS[table], cbor.decode(bytes)));
      return key && folder === table ? [{ table, key, read }] : [];
    }),
  );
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
  const records = await recordsIn(archive);
  let done = 0;
  const step = async () => {
    throwIfAborted(task);
    await task.report?.({ done: ++done, total: 2 * records.length });
  };
  for (const { read } of records) await read().then(step);

  return collection.rewrite(async (store, own) => {
    const held = new Map<Carried, Set<string>>();
    for (const table of CARRIED) held.set(table, new Set(await store.keys(table)));
    const [names, origins] = [new Set(own.map(({ name }) => name)), new Set(own.map(({ origin }) => origin))];
    const [ownNames, renamed] = [new Map(own.map(({ id, name }) => [id, name])), new Map<string, string>()];
    const result: Imported = { added: [], present: 0, keptSelector: false };
    for (const { table, key, read } of records) {
      await step();
      const isHeld = held.get(table)!.has(key);
      if (table === "documents") {
        const record = (await read()) as DocumentRecord;
        const name = ownNames.get(key) ?? freeName(record.name, (taken) => names.has(taken));
        renamed.set(record.name, name);
        names.add(name);
        const origin = origins.has(record.origin) ? undefined : record.origin;
        if (isHeld) result.present++;
        else {
          await store.put(table, key, packRecord({ ...record, id: key, name, origin }));
          result.added.push(name);
        }
      } else if (table === "conversations") await importConversation(store, (await read()) as Conversation, renamed);
      else if (isHeld) result.keptSelector ||= table === "learned" && key === "selector";
      else if (key !== "multilingual" || !own.length) {
        const value = (await read()) as { documents?: string[] };
        const documents = value.documents?.map((name) => renamed.get(name));
        if (!documents?.includes(undefined)) await store.put(table, key, documents ? { ...value, documents } : value);
      }
    }
    return result;
  });
}
