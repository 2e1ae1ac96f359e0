import { titled } from "../core/documents.ts";
import { chunks } from "../core/lists.ts";
import type { Embedder } from "../core/models.ts";
import { packVectors } from "../search/vectors.ts";
import type { Held } from "./held.ts";
import { BATCH_PASSAGES, type VectorRecord } from "./records.ts";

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

function placeOf({ vectors }: Held, passage: number): Place | undefined {
  const [batch, row] = [vectors[Math.floor(passage / BATCH_PASSAGES)], passage % BATCH_PASSAGES];
  return batch && !Number.isNaN(batch.steps[row] ?? Number.NaN) ? [batch, row] : undefined;
}

/** The vectors of a new version of a document, for those of its passages that the old one had too. */
export function carriedOver(earlier: Held, later: Held): VectorRecord[] {
  const [like] = earlier.vectors;
  if (!like) return [];
  const known = new Map(earlier.passages().map((passage, i) => [titled(passage), placeOf(earlier, i)]));
  const places = later.passages().map((passage) => known.get(titled(passage)));
  return chunks(places, BATCH_PASSAGES).map((batch) => assembled(batch, like));
}

/** A document's first batch that lacks vectors: the places of those that it has, and the texts of the rest. */
function nextBatch(held: Held) {
  let first = held.embedded === held.vectors.length * BATCH_PASSAGES ? held.embedded : 0;
  while (placeOf(held, first)) first++;
  const batch = Math.floor(first / BATCH_PASSAGES);
  const start = batch * BATCH_PASSAGES;
  const places = Array.from({ length: Math.min(BATCH_PASSAGES, held.size - start) }, (_, i) =>
    placeOf(held, start + i),
  );
  return { held, batch, places, texts: places.flatMap((place, i) => (place ? [] : titled(held.passage(start + i)))) };
}

/** Completes a batch each of as many documents as give the embedder a full batch's work. */
export async function embedNext(unfinished: Iterable<Held>, embedder: Embedder) {
  const [due, texts]: [ReturnType<typeof nextBatch>[], string[]] = [[], []];
  for (const held of unfinished) {
    due.push(nextBatch(held));
    if (texts.push(...due.at(-1)!.texts) >= BATCH_PASSAGES) break;
  }
  const fresh = { ...packVectors(await embedder.embed(texts)), embedder: embedder.fingerprint };
  let count = 0;
  const batches = due.map(({ held, batch, places }) => {
    const filled = places.map((place): Place => place ?? [fresh, count++]);
    return { held, batch, vectors: assembled(filled, fresh) };
  });
  return { batches, count };
}
