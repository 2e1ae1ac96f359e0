import { type DocumentText, type Passage, titled } from "../core/documents.ts";
import { contentHash } from "../core/hash.ts";
import type { Reading } from "../core/reading.ts";
import { shareIn, terms } from "../core/terms.ts";
import { buildPostings, type Postings } from "../search/keywords.ts";
import type { VectorBatch } from "../search/vectors.ts";

/** A row of the `documents` table. Its key is `id`. */
export interface DocumentRecord extends Reading {
  /** A hash of the text and its passages. */
  id: string;
  /** Unique in the collection. */
  name: string;
  /** Where the file came from, if the platform knows. */
  origin?: string;
  /** A hash of the file and of how it was read. With it, the file is in the `originals` table under the same key. */
  source?: string;
  postings: Postings;
}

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

export function indexText({ text, passages }: DocumentText): Postings {
  return buildPostings(passages.map(({ title, start, end }) => titled({ title, text: text.slice(start, end) })));
}

export function passagesOf({ id, name, text, passages }: DocumentRecord): Passage[] {
  return passages.map((span, i) => ({
    id: span.id ?? `${id.slice(0, 10)}-${i + 1}`,
    document: name,
    title: span.title,
    text: text.slice(span.start, span.end),
    start: span.start,
    ...(span.page && { page: span.page }),
  }));
}

/** Whether half of the shorter text's pairs of words are in the other too. */
export function areVersions(a: string, b: string): boolean {
  const pairsOf = (text: string) => new Set(terms(text.slice(0, 1e6)).map((term, i, all) => `${all[i - 1]} ${term}`));
  const [few, many] = [pairsOf(a), pairsOf(b)].sort((x, y) => x.size - y.size);
  return shareIn(few!, many!) >= 0.5;
}
