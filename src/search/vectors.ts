import { quantise } from "../core/numbers.ts";

/** The vectors of consecutive passages, as int8 with one step size each. */
export interface VectorBatch {
  codes: Int8Array;
  steps: Float32Array;
}

export function packVectors(vectors: Float32Array[]): VectorBatch {
  const width = vectors[0]?.length ?? 0;
  const codes = new Int8Array(vectors.length * width);
  const steps = Float32Array.from(vectors, (vector, i) => quantise(vector, codes.subarray(i * width, (i + 1) * width)));
  return { codes, steps };
}

/** Writes the query's dot product with each vector into `scores`, from `offset`. The width is a multiple of 4. */
export function scanVectors({ codes, steps }: VectorBatch, query: Float32Array, scores: Float32Array, offset: number) {
  for (let row = 0, place = 0; row < steps.length; row++) {
    let dot = 0;
    for (let i = 0; i < query.length; i += 4, place += 4) {
      dot +=
        query[i]! * codes[place]! +
        query[i + 1]! * codes[place + 1]! +
        (query[i + 2]! * codes[place + 2]! + query[i + 3]! * codes[place + 3]!);
    }
    scores[offset + row] = dot * steps[row]!;
  }
}
