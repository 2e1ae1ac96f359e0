/** A store's records as a zip archive: a manifest, and CBOR files. */
import { Encoder } from "cbor-x/index-no-eval";
import * as v from "valibot";
import { GainfulError, messageOf } from "../core/errors.ts";
import { newerFormatError, STORE_FORMAT } from "../core/storage.ts";
import { checkLimit } from "../documents/limits.ts";
import { listZip, type Zipped } from "../documents/zip.ts";
import { CARRIED, type Carried, checkRecord } from "./schemas.ts";
import { type Packed, zipStream } from "./zip-writer.ts";

export type Keyed = [key: string, value: unknown];

/** Some of one table's records. `read` checks them. */
export interface Bundle {
  table: Carried;
  read(): Promise<Keyed[]>;
}

const MANIFEST = "gainful-collection.json";
const Manifest = v.object({ format: v.number(), records: v.optional(v.array(v.string()), []) });
/** Format 3 has a file for each record, named by its key. A zip entry takes milliseconds, so later ones bundle them. */
const PATH = /^(\w+)\/([\w-]{1,80})\.(cbor|bundle)$/;
const Bundled = v.array(v.tuple([v.pipe(v.string(), v.regex(/^[\w-]{1,80}$/)), v.instance(Uint8Array)]));
/** A bundle ends once it has this many records or bytes. */
const [BUNDLE_RECORDS, BUNDLE_BYTES] = [100, 2e6];
const cbor = new Encoder({ useRecords: false, tagUint8Array: true });

async function* bundled(records: AsyncIterable<Keyed>): AsyncGenerator<Keyed[]> {
  let bundle: Keyed[] = [];
  let bytes = 0;
  for await (const [key, value] of records) {
    const encoded = cbor.encode(value);
    bytes += encoded.length;
    if (bundle.push([key, encoded]) < BUNDLE_RECORDS && bytes < BUNDLE_BYTES) continue;
    yield bundle;
    [bundle, bytes] = [[], 0];
  }
  if (bundle.length) yield bundle;
}

export function zipRecords(recordsOf: (table: Carried) => AsyncIterable<Keyed>) {
  async function* files(): AsyncGenerator<Packed> {
    const records: string[] = [];
    for (const table of CARRIED) {
      for await (const bundle of bundled(recordsOf(table))) {
        const path = `${table}/${records.length}.bundle`;
        records.push(path);
        const content = new Blob([cbor.encode(bundle) as Uint8Array<ArrayBuffer>]);
        yield { path, content, compress: table !== "originals" && table !== "vectors" };
      }
    }
    yield { path: MANIFEST, content: new Blob([JSON.stringify({ format: STORE_FORMAT, records })]) };
  }
  return zipStream(files());
}

async function parsed<Value>(file: Zipped, parse: (bytes: Uint8Array) => Value): Promise<Value> {
  checkLimit("documentUnpacked", file.size);
  const bytes = await file.bytes();
  try {
    return parse(bytes);
  } catch (cause) {
    const message = `It is damaged at ${file.path} (${messageOf(cause)}). Export it again.`;
    throw new GainfulError("unreadable", message, cause);
  }
}

/** Table by table, in the order of `CARRIED`. */
export async function bundlesIn(archive: Blob): Promise<Bundle[]> {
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
      const [, folder, name = "", kind] = PATH.exec(file.path) ?? [];
      // A record is copied out first, or a view of it would take its whole bundle into the store.
      const checked = (key: string, bytes: Uint8Array): Keyed => [
        key,
        checkRecord(table, key, cbor.decode(new Uint8Array(bytes))),
      ];
      const parse = (bytes: Uint8Array) =>
        kind === "cbor" ? [checked(name, bytes)] : v.parse(Bundled, cbor.decode(bytes)).map((one) => checked(...one));
      return folder === table ? [{ table, read: () => parsed(file, parse) }] : [];
    }),
  );
}
