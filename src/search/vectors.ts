import { quantise } from "../core/numbers.ts";
import kernelCode from "./dots.json" with { type: "json" };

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

interface Kernel {
  memory: WebAssembly.Memory;
  dots(row: number, width: number, out: number, end: number): void;
}

/** Addresses in the kernel's one page of memory. The query is at 0, and the codes have the rest but for 16 bytes. */
const [DOTS, CODES, END] = [8192, 12288, 65520];
const MOST_ROWS = (CODES - DOTS) / 4;

const kernelBytes = Uint8Array.fromBase64(kernelCode);
const kernel = new WebAssembly.Instance(new WebAssembly.Module(kernelBytes)).exports as unknown as Kernel;
const { buffer } = kernel.memory;
const [queryMemory, dots, codeMemory] = [
  new Int16Array(buffer, 0, DOTS / 2),
  new Int32Array(buffer, DOTS, MOST_ROWS),
  new Int8Array(buffer, CODES),
];

/** Hands the kernel the query in 16 bits, or in as many as cannot overflow a sum, and returns what one step is worth. */
function setQuery(query: Float32Array): number {
  const largest = query.reduce((top, value) => Math.max(top, Math.abs(value)), 0);
  const step = largest / Math.min(32767, Math.floor((2 ** 24 - 1) / query.length)) || 1;
  queryMemory.fill(0).set(query.map((value) => Math.round(value / step)));
  return step;
}

/**
 * The query's dot product with every vector, document after document, and NaN for a passage that has none. Batches are
 * copied through the kernel's small memory, which stays in the processor's cache and never has to grow.
 */
export function scanVectors(
  documents: { size: number; vectors: VectorBatch[] }[],
  query: Float32Array,
  scores: Float32Array,
): void {
  const [width, step] = [query.length, setQuery(query)];
  const atOnce = Math.min(MOST_ROWS, Math.floor((END - CODES) / width));
  let end = 0;
  for (const { size, vectors } of documents) {
    let place = end;
    for (const { codes, steps } of vectors) {
      for (let first = 0; first < steps.length; first += atOnce) {
        const rows = Math.min(atOnce, steps.length - first);
        codeMemory.set(codes.subarray(first * width, (first + rows) * width));
        kernel.dots(CODES, width, DOTS, DOTS + 4 * rows);
        for (let row = 0; row < rows; row++) scores[place++] = dots[row]! * step * steps[first + row]!;
      }
    }
    end += size;
    if (place < end) scores.fill(Number.NaN, place, end);
  }
}
