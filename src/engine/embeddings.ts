import { type Passage, titled } from "../core/documents.ts";
import { chunks } from "../core/lists.ts";
import type { Embedder } from "../core/models.ts";
import { packVectors } from "../search/vectors.ts";
import { BATCH_PASSAGES, type VectorRecord } from "./records.ts";

/** A document's passages and vectors. A step of NaN marks a passage that has no vector yet. */
export interface Embedded {
  passages: Passage[];
  vectors: VectorRecord[];
}

/** A batch and a row of it. */
type Place = [VectorRecord, number];

function assembled(places: (Place | undefined)[], like: VectorRecord): VectorRecord {
  const width = like.codes.length / like.steps.length;
  const codes = new Int8Array(places.length * width);
  const steps = Float32Array.from(places, (place, i) => {
    if (!place) return Number.NaN;
    const [batch, row] = place;
    codes.set(batch.codes.subarray(row * width, (row + 1) * width), i * width);
    return batch.steps[row]!;
  });
  return { codes, steps, embedder: like.embedder };
}

function placeIn(batch: VectorRecord | undefined, row: number): Place | undefined {
  return batch && !Number.isNaN(batch.steps[row]) ? [batch, row] : undefined;
}

const counts = new WeakMap<VectorRecord, number>();

export function embeddedCount({ vectors }: Embedded): number {
  let total = 0;
  for (const batch of vectors) {
    if (!counts.has(batch)) counts.set(batch, batch.steps.filter((step) => !Number.isNaN(step)).length);
    total += counts.get(batch)!;
  }
  return total;
}

/** The vectors of a new version of a document, for those of its passages that the old one had too. */
export function carriedOver(earlier: Embedded, passages: Passage[]): VectorRecord[] {
  const [like] = earlier.vectors;
  if (!like) return [];
  const placeOf = (i: number) => placeIn(earlier.vectors[Math.floor(i / BATCH_PASSAGES)], i % BATCH_PASSAGES);
  const known = new Map(earlier.passages.map((passage, i) => [titled(passage), placeOf(i)]));
  return chunks(passages, BATCH_PASSAGES).map((batch) =>
    assembled(
      batch.map((passage) => known.get(titled(passage))),
      like,
    ),
  );
}

/** Completes a document's first batch that lacks vectors. */
export async function embedNext({ passages, vectors }: Embedded, embedder: Embedder) {
  const holed = vectors.findIndex(({ steps }) => steps.includes(Number.NaN));
  const batch = holed < 0 ? vectors.length : holed;
  const members = passages.slice(batch * BATCH_PASSAGES, (batch + 1) * BATCH_PASSAGES);
  const held = members.map((_, row) => placeIn(vectors[batch], row));
  const texts = members.filter((_, row) => !held[row]).map(titled);
  const fresh = { ...packVectors(await embedder.embed(texts)), embedder: embedder.fingerprint };
  let count = 0;
  const record = assembled(
    held.map((place) => place ?? [fresh, count++]),
    fresh,
  );
  return { batch, record, count };
}
