/**
 * The int8 matrix product.
 *
 * Weights lie in panels of 8 outputs: for each 4 inputs, 8 runs of 4 bytes, and at the end the 8 outputs' sums.
 * Activations lie in tiles of 4 rows: for each 4 inputs, a cell for each row. A row has its own step and zero.
 */
import { highest, intAt, multiplyAdd, RELAXED, ROUNDER, scratch } from "./lanes";

/** Without a byte dot product, a cell holds its 4 codes as 16-bit numbers, the even ones first. */
const CELL: u32 = RELAXED ? 4 : 8;

/** This many panels stay in the nearest cache while all rows pass over them. */
const BLOCK_PANELS: u32 = 4;

/** Relaxed SIMD lets a processor read a product's second factor as signed (Arm) or unsigned (x64). */
let lowestCode = 0;

/** Finds how this processor multiplies bytes. False if sums saturate, as on x64 without AVX-VNNI. */
export function calibrate(weight: i8, code: i8): bool {
  if (!RELAXED) return true;
  const found = i32x4.extract_lane(dotAdd(i8x16.splat(weight), i8x16.splat(code), i32x4.splat(0), i32x4.splat(0)), 0);
  if (found === 4 * <i32>weight * <i32>code) lowestCode = -128;
  return lowestCode < 0 || found === 4 * <i32>weight * <i32>(<u8>code);
}

function dotAdd(weights: v128, codes: v128, oddCodes: v128, sums: v128): v128 {
  if (RELAXED) return i32x4.relaxed_dot_i8x16_i7x16_add_s(weights, codes, sums);
  const even = i32x4.dot_i16x8_s(i16x8.shr_s(i16x8.shl(weights, 8), 8), codes);
  return i32x4.add(i32x4.add(sums, even), i32x4.dot_i16x8_s(i16x8.shr_s(weights, 8), oddCodes));
}

function panelAt(packed: u32, panel: u32, inputs: u32): u32 {
  return packed + panel * (8 * inputs + 32);
}

/** Fills panels from a matrix of [inputs, outputs]. */
export function pack(from: u32, to: u32, matrix: u32, packed: u32, inputs: u32, outputs: u32): void {
  for (let panel = from; panel < to; panel++) {
    let place = panelAt(packed, panel, inputs);
    let left = i32x4.splat(0);
    let right = left;
    for (let input: u32 = 0; input < inputs; input += 4, place += 32) {
      const row = matrix + input * outputs + 8 * panel;
      const upper = v128.load64_lane(row + outputs, v128.load64_zero(row), 1);
      const lower = v128.load64_lane(row + 3 * outputs, v128.load64_zero(row + 2 * outputs), 1);
      const first = i8x16.shuffle(upper, lower, 0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27);
      const second = i8x16.shuffle(upper, lower, 4, 12, 20, 28, 5, 13, 21, 29, 6, 14, 22, 30, 7, 15, 23, 31);
      v128.store(place, first);
      v128.store(place, second, 16);
      left = i32x4.add(left, i32x4.extadd_pairwise_i16x8_s(i16x8.extadd_pairwise_i8x16_s(first)));
      right = i32x4.add(right, i32x4.extadd_pairwise_i16x8_s(i16x8.extadd_pairwise_i8x16_s(second)));
    }
    v128.store(place, left);
    v128.store(place, right, 16);
  }
}

/** The rows that `ids` name, as floats, from panels or from a plain table of [rows, width]. */
export function lookUp(
  from: u32,
  to: u32,
  ids: u32,
  codes: u32,
  scales: u32,
  out: u32,
  width: u32,
  isPacked: bool,
): void {
  for (let row = from; row < to; row++) {
    const id = intAt(ids, row);
    const start = isPacked ? panelAt(codes, id / 8, width) + 4 * (id % 8) : codes + id * width;
    const scale = v128.load32_splat(scales + 4 * id);
    for (let i: u32 = 0; i < width; i += 4) {
      const bytes = v128.load32_zero(start + (isPacked ? 8 * i : i));
      const values = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(bytes)));
      v128.store(out + 4 * (row * width + i), f32x4.mul(values, scale));
    }
  }
}

/** Rounds each row to 256 levels between its extremes. `terms` gets its step, and the code that stands for 0. */
export function quantise(from: u32, to: u32, x: u32, tiles: u32, terms: u32, width: u32): void {
  for (let row = from; row < to; row++) {
    const start = x + 4 * row * width;
    const end = start + 4 * width;
    let high = f32x4.splat(0);
    let low = high;
    for (let place = start; place < end; place += 32) {
      high = f32x4.pmax(high, f32x4.pmax(v128.load(place), v128.load(place, 16)));
      low = f32x4.pmin(low, f32x4.pmin(v128.load(place), v128.load(place, 16)));
    }
    const depth = highest(f32x4.neg(low));
    const step = max<f32>((highest(high) + depth) / 255, 1e-20);
    const zero = nearest(depth / step) + <f32>lowestCode;
    store<f32>(terms + 8 * row, step);
    store<i32>(terms + 8 * row, <i32>zero, 4);
    const scale = f32x4.splat(1 / step);
    const offset = f32x4.splat(ROUNDER + zero);
    // Rounding the zero can take either extreme one code too far.
    const bottom = f32x4.splat(ROUNDER + <f32>lowestCode);
    const top = f32x4.splat(ROUNDER + <f32>lowestCode + 255);
    let cell = tiles + CELL * ((row / 4) * width + (row % 4));
    for (let place = start; place < end; place += 16, cell += 4 * CELL) {
      const codes = f32x4.pmin(f32x4.pmax(multiplyAdd(v128.load(place), scale, offset), bottom), top);
      if (RELAXED) v128.store32_lane(cell, i8x16.swizzle(codes, i32x4(0x0c080400, 0, 0, 0)), 0);
      else v128.store64_lane(cell, i8x16.swizzle(codes, i32x4(0x09080100, 0x0d0c0504, 0, 0)), 0);
    }
  }
}

function finish(place: u32, sums: v128, terms: u32, weightSums: u32, scales: u32, bias: u32): void {
  const centred = i32x4.sub(sums, i32x4.mul(v128.load32_splat(terms, 4), v128.load(weightSums)));
  const scale = f32x4.mul(v128.load32_splat(terms), v128.load(scales));
  v128.store(place, multiplyAdd(f32x4.convert_i32x4_s(centred), scale, bias ? v128.load(bias) : f32x4.splat(0)));
}

/** Leaves a tile's products with a panel at `sums`, as [4, 8]. Eight running sums keep the multipliers full. */
function multiplyTile(tile: u32, panel: u32, inputs: u32, sums: u32): void {
  let a0 = i32x4.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  const end = panel + 8 * inputs;
  do {
    const left = v128.load(panel);
    const right = v128.load(panel, 16);
    const a = v128.load32_splat(tile);
    const aOdd = RELAXED ? a : v128.load32_splat(tile, 4);
    a0 = dotAdd(left, a, aOdd, a0);
    a1 = dotAdd(right, a, aOdd, a1);
    const b = v128.load32_splat(tile, CELL);
    const bOdd = RELAXED ? b : v128.load32_splat(tile, CELL + 4);
    b0 = dotAdd(left, b, bOdd, b0);
    b1 = dotAdd(right, b, bOdd, b1);
    const c = v128.load32_splat(tile, 2 * CELL);
    const cOdd = RELAXED ? c : v128.load32_splat(tile, 2 * CELL + 4);
    c0 = dotAdd(left, c, cOdd, c0);
    c1 = dotAdd(right, c, cOdd, c1);
    const d = v128.load32_splat(tile, 3 * CELL);
    const dOdd = RELAXED ? d : v128.load32_splat(tile, 3 * CELL + 4);
    d0 = dotAdd(left, d, dOdd, d0);
    d1 = dotAdd(right, d, dOdd, d1);
    tile += 4 * CELL;
    panel += 32;
  } while (panel !== end);
  v128.store(sums, a0);
  v128.store(sums, a1, 16);
  v128.store(sums, b0, 32);
  v128.store(sums, b1, 48);
  v128.store(sums, c0, 64);
  v128.store(sums, c1, 80);
  v128.store(sums, d0, 96);
  v128.store(sums, d1, 112);
}

/** All rows times some panels. `bias` may be 0. */
export function multiply(
  from: u32,
  to: u32,
  tiles: u32,
  terms: u32,
  packed: u32,
  scales: u32,
  bias: u32,
  out: u32,
  rows: u32,
  inputs: u32,
  outputs: u32,
): void {
  for (let block = from; block < to; block += BLOCK_PANELS) {
    for (let first: u32 = 0; first < rows; first += 4) {
      for (let panel = block; panel < min(block + BLOCK_PANELS, to); panel++) {
        const weights = panelAt(packed, panel, inputs);
        multiplyTile(tiles + (CELL * first * inputs) / 4, weights, inputs, scratch);
        const weightSums = weights + 8 * inputs;
        const column = panel * 32;
        for (let row = first; row < min(first + 4, rows); row++) {
          const place = out + 4 * row * outputs + column;
          const sums = scratch + 32 * (row - first);
          const offsets = bias ? bias + column : 0;
          finish(place, v128.load(sums), terms + 8 * row, weightSums, scales + column, offsets);
          finish(
            place + 16,
            v128.load(sums, 16),
            terms + 8 * row,
            weightSums + 16,
            scales + column + 16,
            bias && offsets + 16,
          );
        }
      }
    }
  }
}
