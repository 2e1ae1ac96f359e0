import { at } from "../core/lists.ts";
import type { Tensor } from "../core/models.ts";
import { quantise, sum } from "../core/numbers.ts";

export const ROTATION_BLOCK = 64;

/** Joins tensors along their first axis. */
export function stack(tensors: Tensor[]): Tensor {
  const data = new Float32Array(sum(tensors.map((tensor) => tensor.data.length)));
  let offset = 0;
  for (const tensor of tensors) {
    data.set(tensor.data, offset);
    offset += tensor.data.length;
  }
  return { data, shape: [sum(tensors.map(({ shape }) => at(shape, 0))), ...at(tensors, 0).shape.slice(1)] };
}

export function scaled({ data, shape }: Tensor, factor: number): Tensor {
  return { data: data.map((value) => value * factor), shape };
}

export function transposed<T extends Float32Array | Int8Array>({ data, shape }: { data: T; shape: number[] }) {
  const [rows, columns] = [at(shape, 0), at(shape, 1)];
  const result = data.slice() as T;
  // A band of rows at a time keeps both sides in the processor's cache.
  for (let band = 0; band < rows; band += 32) {
    const end = Math.min(band + 32, rows);
    for (let column = 0; column < columns; column++) {
      for (let row = band; row < end; row++) result[column * rows + row] = data[row * columns + column]!;
    }
  }
  return { data: result, shape: [columns, rows] };
}

/**
 * Multiplies each run of 64 values by the orthonormal Hadamard matrix, in place. This spreads an outlier over its
 * run, so that one int8 scale suits the whole row. The matrix is its own inverse.
 */
export function rotate(values: Float32Array): Float32Array {
  for (let block = 0; block < values.length; block += ROTATION_BLOCK) {
    const end = block + ROTATION_BLOCK;
    for (let stride = 1; stride < ROTATION_BLOCK; stride *= 2) {
      for (let start = block; start < end; start += 2 * stride) {
        for (let i = start; i < start + stride; i++) {
          const a = values[i]!;
          const b = values[i + stride]!;
          values[i] = (a + b) * Math.SQRT1_2;
          values[i + stride] = (a - b) * Math.SQRT1_2;
        }
      }
    }
  }
  return values;
}

/** A matrix as int8, with one scale a row. */
export function quantiseRows({ data, shape }: Tensor) {
  const [rows, width] = [at(shape, 0), at(shape, 1)];
  const codes = new Int8Array(data.length);
  const scales = Float32Array.from({ length: rows }, (_, row) =>
    quantise(data.subarray(row * width, (row + 1) * width), codes.subarray(row * width, (row + 1) * width)),
  );
  return { codes: { data: codes, shape }, scales: { data: scales, shape: [rows] } };
}
