import * as v from "valibot";
import { BLOCK_KINDS } from "../core/documents.ts";
import type { Table } from "../core/storage.ts";
import { ItemSchema } from "../rubric/item-schema.ts";

const Count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 31));
const Strings = v.array(v.string());
const Page = v.optional(Count);
const Span = { start: Count, end: Count };

const Adapter = {
  fingerprint: v.string(),
  tensors: v.record(
    v.string(),
    v.pipe(
      v.object({ shape: v.array(Count), data: v.instance(Float32Array) }),
      v.check(({ shape, data }) => shape.reduce((a, b) => a * b, 1) === data.length, "A tensor must fill its shape"),
    ),
  ),
};

const DocumentSchema = v.pipe(
  v.object({
    id: v.string(),
    name: v.pipe(v.string(), v.nonEmpty()),
    origin: v.optional(v.string()),
    source: v.optional(v.string()),
    title: v.string(),
    text: v.string(),
    blocks: v.array(v.object({ ...Span, page: Page, kind: v.picklist(BLOCK_KINDS), level: v.optional(Count) })),
    passages: v.array(v.object({ ...Span, page: Page, title: v.string(), id: v.optional(v.string()) })),
    warnings: Strings,
    layout: v.optional(v.object({ pages: Count, marks: v.instance(Int32Array) })),
  }),
  v.check(
    ({ text, blocks, passages }) =>
      blocks.every(({ start, end }) => start <= end && end <= text.length) &&
      passages.every(({ start, end }, i) => (passages[i - 1]?.end ?? 0) <= start && start <= end && end <= text.length),
    "Blocks and passages must lie in the text, and passages in order",
  ),
);

const Place = { document: v.string(), page: Page };
const Sources = v.array(
  v.looseObject({ ...Place, id: v.string(), title: v.string(), text: v.string(), spans: v.array(v.object(Span)) }),
);
const Citations = v.array(v.looseObject({ ...Place, passage: v.string(), quote: v.string(), span: v.object(Span) }));
const Answer = v.looseObject({
  question: v.string(),
  answer: v.string(),
  source: v.picklist(["documents", "memory", "none"]),
  passages: Sources,
  context: Sources,
  nearest: v.optional(Sources),
  sentences: v.array(v.looseObject({ text: v.string(), citations: Citations })),
  rivals: v.optional(Citations),
  removed: v.optional(Strings),
  guess: v.optional(v.string()),
  survey: v.optional(v.looseObject({ note: v.string() })),
});

const Base = v.object({ id: v.string(), weights: v.string() });
const Run = { documents: Strings, stage: v.string(), spentMs: v.number(), budgetMs: v.number() };
const List = v.array(v.unknown());

/** What an archive's records must look like. A schema under `table/key` goes before its table's. */
const SCHEMAS: Record<string, v.GenericSchema> = {
  originals: v.instance(Uint8Array),
  vectors: v.pipe(
    v.object({ codes: v.instance(Int8Array), steps: v.instance(Float32Array), embedder: v.string() }),
    v.check(({ codes, steps }) => codes.length % steps.length === 0, "Vectors must be of one width"),
  ),
  documents: DocumentSchema,
  cache: v.looseObject({ documents: Strings, values: v.record(v.string(), v.unknown()) }),
  learned: v.object({ question: v.string(), answers: Strings }),
  "learned/selector": v.object(Adapter),
  "learned/aligned": v.object({ adapter: v.object(Adapter), base: Base, on: v.boolean() }),
  "learned/run": v.looseObject({ ...Run, losses: List }),
  "learned/aligning": v.looseObject({ ...Run, base: Base, training: List, history: List }),
  conversations: v.looseObject({
    name: v.string(),
    time: v.number(),
    turns: v.array(v.looseObject({ asked: v.string(), answer: Answer })),
    documents: Strings,
  }),
  settings: v.boolean(),
  "settings/rules": v.array(ItemSchema),
  "settings/grid": Strings,
};

/** In the order of writing: a document is listed only once its file and vectors are there. */
export const CARRIED = [
  "originals",
  "vectors",
  "documents",
  "cache",
  "learned",
  "conversations",
  "settings",
] as const satisfies Table[];
export type Carried = (typeof CARRIED)[number];

export function checkRecord(table: Carried, key: string, record: unknown): unknown {
  return v.parse(SCHEMAS[`${table}/${key}`] ?? SCHEMAS[table]!, record);
}
