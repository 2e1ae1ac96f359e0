/**
 * The search index's kernel, which is built alone. It also runs where no bundler does, so `src/search/dots.json` holds
 * its bytes. `npx vitest run test/search.test.ts --update` writes them again.
 */

/** Dot products of rows of int8 codes with an int16 query at address 0. That is padded with zeros to a multiple of 16. */
export function dots(row: u32, width: u32, out: u32, end: u32): void {
  for (; out < end; out += 4, row += width) {
    let sums = i32x4.splat(0);
    for (let i: u32 = 0; i < width; i += 16) {
      const codes = v128.load(row + i);
      const low = i32x4.dot_i16x8_s(i16x8.extend_low_i8x16_s(codes), v128.load(2 * i));
      const high = i32x4.dot_i16x8_s(i16x8.extend_high_i8x16_s(codes), v128.load(2 * i, 16));
      sums = i32x4.add(sums, i32x4.add(low, high));
    }
    const left = i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
    store<i32>(out, left + i32x4.extract_lane(sums, 2) + i32x4.extract_lane(sums, 3));
  }
}
