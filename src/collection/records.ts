import { type DocumentText, titled } from "../core/documents.ts";
import { contentHash } from "../core/hash.ts";
import type { Reading } from "../core/reading.ts";
import { type TermBags, termBags } from "../search/term-bags.ts";
import type { VectorBatch } from "../search/vectors.ts";
import { type Content, type PackedContent, packContent, unpackContent } from "./packed.ts";

/** A document in its plain form, which archives hold, as did the `documents` table before format 4. */
export interface DocumentRecord extends Reading {
  /** A hash of the text and its passages. */
  id: string;
  /** Unique in the collection. */
  name: string;
  /** Where the file came from, if the platform knows. */
  origin?: string;
  /** A hash of the file and of how it was read. With it, the file is in the `originals` table under the same key. */
  source?: string;
}

export type Details = Omit<DocumentRecord, keyof Content>;

/** A row of the `documents` table. Its key is the id. */
export interface PackedRecord {
  details: Details;
  content: PackedContent;
  bags: TermBags;
}

export type StoredDocument = PackedRecord | DocumentRecord;

/** A row of the `vectors` table. */
export interface VectorRecord extends VectorBatch {
  /** The embedder's fingerprint. */
  embedder: string;
}

/** Passages in a vector record. An interrupted import loses no more work than this. */
export const BATCH_PASSAGES = 64;

export function vectorKey(documentId: string, batch: number): string {
  return `${documentId}-${batch}`;
}

export function documentId({ text, passages }: DocumentText): Promise<string> {
  return contentHash([text, passages]);
}

function detailsOf({ id, name, origin, source, title, warnings, layout }: DocumentRecord): Details {
  return { id, name, origin, source, title, warnings, layout };
}

export function packRecord(record: DocumentRecord): PackedRecord {
  const { text, passages } = record;
  return {
    details: detailsOf(record),
    content: packContent(record),
    bags: termBags(passages.map(({ title, start, end }) => titled({ title, text: text.slice(start, end) }))),
  };
}

export function plainRecord(stored: DocumentRecord | Omit<PackedRecord, "bags">): DocumentRecord {
  if ("content" in stored) return { ...stored.details, ...unpackContent(stored.content) };
  const { text, blocks, passages } = stored;
  return { ...detailsOf(stored), text, blocks, passages };
}
