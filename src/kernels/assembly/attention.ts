import { exp, intAt, scratch } from "./lanes";
import { accumulate, clear, fromStrip, storeRow, timesColumns, toStrip } from "./strips";

/** Attention sums the values of this many keys at a time, which stay in the nearest cache. */
const KEY_BLOCK: u32 = 32;
const MASKED: f32 = -1e4;

/** Turns 4 lanes of a strip into shares that have yet to be divided by their sum, and returns it. */
function exponentiate(scores: u32, count: u32): v128 {
  const end = scores + 32 * count;
  let top = v128.load(scores);
  for (let place = scores; place < end; place += 32) top = f32x4.pmax(top, v128.load(place));
  let sum = f32x4.splat(0);
  for (let place = scores; place < end; place += 32) {
    const share = inline.always(exp(f32x4.sub(v128.load(place), top)));
    v128.store(place, share);
    sum = f32x4.add(sum, share);
  }
  return sum;
}

/**
 * Attention, for pairs of a key head and a strip of its queries. `queries` and `out` are [tokens, heads, group, size].
 * Keys come from `past` and then from `present`, `stride` bytes apart, and a key's value lies `toValue` bytes after it.
 * `bias` is [tokens, keys] or 0. A key that it hides from a whole strip is not read.
 */
export function attend(
  from: u32,
  to: u32,
  queries: u32,
  past: u32,
  present: u32,
  bias: u32,
  out: u32,
  tokens: u32,
  pastKeys: u32,
  keys: u32,
  stride: u32,
  toValue: u32,
  heads: u32,
  group: u32,
  size: u32,
): void {
  const strips = (tokens * group + 7) / 8;
  const totals = scratch;
  const queryRows = totals + 32;
  const biasRows = queryRows + 32;
  const strip = biasRows + 32;
  const turned = strip + 32 * (size + 3);
  const scores = turned + 32 * size;
  const list = scores + 32 * (keys + 3);
  for (let item = from; item < to; item++) {
    const head = item / strips;
    for (let lane: u32 = 0; lane < 8; lane++) {
      const query = min((item % strips) * 8 + lane, tokens * group - 1);
      store<u32>(
        queryRows + 4 * lane,
        queries + 4 * size * (((query / group) * heads + head) * group + (query % group)),
      );
      store<u32>(biasRows + 4 * lane, bias + 4 * keys * (query / group));
    }
    toStrip(strip, queryRows, size);
    if (bias) toStrip(scores, biasRows, keys);
    else clear(scores, keys);
    let seen: u32 = 0;
    for (let key: u32 = 0; key < keys; key++) {
      const upper = v128.load(scores + 32 * key);
      const lower = v128.load(scores + 32 * key, 16);
      if (!v128.any_true(f32x4.gt(f32x4.pmax(upper, lower), f32x4.splat(MASKED)))) continue;
      v128.store(scores + 32 * seen, upper);
      v128.store(scores + 32 * seen, lower, 16);
      const row = key < pastKeys ? past + key * stride : present + (key - pastKeys) * stride;
      store<u32>(list + 4 * seen++, row + 4 * size * head);
    }
    timesColumns(scores, strip, size, list, seen, 4);
    v128.store(totals, exponentiate(scores, seen));
    v128.store(totals, exponentiate(scores + 16, seen), 16);
    clear(strip, size);
    for (let first: u32 = 0; first < seen; first += KEY_BLOCK) {
      const depth = min(KEY_BLOCK, seen - first);
      const shares = scores + 32 * first;
      for (let i: u32 = 0; i < size; i += 4) {
        inline.always(accumulate(strip + 32 * i, shares, depth, true, list + 4 * first, toValue + 4 * i, 0, 0, 4));
      }
    }
    fromStrip(turned, 4 * size, strip, size);
    for (let lane: u32 = 0; lane < 8; lane++) {
      const scale = <f32>1 / load<f32>(totals + 4 * lane);
      storeRow(intAt(queryRows, lane) - queries + out, turned + 4 * size * lane, scale, 0, size);
    }
  }
}
