import * as v from "valibot";
import { BLOCK_KINDS } from "../core/documents.ts";
import type { Table } from "../core/storage.ts";

const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
const Strings = v.array(v.string());
const Span = { start: Count, end: Count, page: v.optional(Count) };
const Kind = v.picklist(BLOCK_KINDS);

const Adapter = v.object({
  fingerprint: v.string(),
  tensors: v.record(v.string(), v.object({ shape: v.array(Count), data: v.instance(Float32Array) })),
});

const Base = v.object({ id: v.string(), weights: v.string() });

const DocumentSchema = v.object({
  id: v.string(),
  name: v.string(),
  origin: v.optional(v.string()),
  source: v.optional(v.string()),
  title: v.string(),
  text: v.string(),
  blocks: v.array(v.object({ ...Span, kind: Kind, level: v.optional(Count) })),
  passages: v.array(v.object({ ...Span, title: v.string(), id: v.optional(v.string()) })),
  warnings: Strings,
  layout: v.optional(v.object({ pages: Count, marks: v.instance(Int32Array) })),
});

/** What an archive's records must look like. Unfinished imports are not carried. */
export const SCHEMAS = {
  originals: v.instance(Uint8Array),
  vectors: v.object({ codes: v.instance(Int8Array), steps: v.instance(Float32Array), embedder: v.string() }),
  documents: DocumentSchema,
  cache: v.looseObject({ documents: Strings, values: v.record(v.string(), v.unknown()) }),
  learned: v.pipe(
    v.looseObject({ documents: v.optional(Strings), adapter: v.optional(Adapter), base: v.optional(Base) }),
    v.check(({ adapter, base }) => !adapter || !!base, "An adapter must name its generator"),
  ),
  conversations: v.looseObject({
    name: v.string(),
    time: v.number(),
    turns: v.array(v.looseObject({ asked: v.string() })),
    documents: Strings,
  }),
  settings: v.union([v.boolean(), v.array(v.unknown())]),
} satisfies Record<Exclude<Table, "imports">, v.GenericSchema>;

export type Carried = keyof typeof SCHEMAS;
/** In the order of writing: a document is listed only once its file and vectors are there. */
export const CARRIED = Object.keys(SCHEMAS) as Carried[];
