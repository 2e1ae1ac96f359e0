import { scratch } from "./lanes";
import { clear, fromStrip, storeRow, timesColumns, toStrip } from "./strips";

/** For strips of rows: `alpha` x `left` x `right` + `plus`. `plus` may be 0. `right` is [columns, depth] if `transposed`. */
export function product(
  from: u32,
  to: u32,
  left: u32,
  right: u32,
  plus: u32,
  out: u32,
  rows: u32,
  depth: u32,
  columns: u32,
  transposed: bool,
  alpha: f32,
): void {
  const strip = scratch + 32;
  const sums = strip + 32 * (depth + 3);
  const turned = sums + 32 * (columns + 3);
  const stride = 4 * (columns + 3);
  const list = turned + 8 * stride;
  for (let i: u32 = 0; i < columns; i++) store<u32>(list + 4 * i, right + 4 * (transposed ? i * depth : i));
  for (let first = from * 8; first < to * 8; first += 8) {
    for (let lane: u32 = 0; lane < 8; lane++)
      store<u32>(scratch + 4 * lane, left + 4 * depth * min(first + lane, rows - 1));
    toStrip(strip, scratch, depth);
    clear(sums, columns);
    timesColumns(sums, strip, depth, list, columns, transposed ? 4 : 4 * columns);
    fromStrip(turned, stride, sums, columns);
    for (let row = first; row < min(first + 8, rows); row++) {
      const start = row * columns * 4;
      storeRow(out + start, turned + (row - first) * stride, alpha, plus ? plus + start : 0, columns);
    }
  }
}
