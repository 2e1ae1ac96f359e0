/** Arithmetic on four floats at a time. This folder is AssemblyScript, and addresses in it count bytes. */

/** Set by the compiler: whether relaxed SIMD may be used. */
export const RELAXED = ASC_FEATURE_RELAXED_SIMD;

export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return RELAXED ? f32x4.relaxed_madd(a, b, c) : f32x4.add(f32x4.mul(a, b), c);
}

export function total(x: v128): f32 {
  const pairs = f32x4.add(x, f32x4.shuffle(x, x, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function highest(x: v128): f32 {
  const pairs = f32x4.pmax(x, f32x4.shuffle(x, x, 2, 3, 0, 1));
  return max(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}

/** Adding this to a small float leaves the nearest integer in its low bits. */
export const ROUNDER: f32 = 12582912;

/** Right to 4 parts in a million. Below -60 it is exactly 0, so a masked key adds nothing and no denormal arises. */
export function exp(x: v128): v128 {
  const power = f32x4.mul(f32x4.pmin(x, f32x4.splat(60)), f32x4.splat(Mathf.LOG2E));
  const whole = f32x4.add(power, f32x4.splat(ROUNDER));
  const rest = f32x4.sub(power, f32x4.sub(whole, f32x4.splat(ROUNDER)));
  let series = multiplyAdd(rest, f32x4.splat(0.0095701), f32x4.splat(0.05591786));
  series = multiplyAdd(series, rest, f32x4.splat(0.24024745));
  series = multiplyAdd(series, rest, f32x4.splat(0.6931218));
  series = multiplyAdd(series, rest, f32x4.splat(0.99999926));
  return v128.andnot(i32x4.add(series, i32x4.shl(whole, 23)), f32x4.lt(x, f32x4.splat(-60)));
}

/** `x` times the logistic function of `y`. */
export function gated(x: v128, y: v128): v128 {
  return f32x4.div(x, f32x4.add(f32x4.splat(1), inline.always(exp(f32x4.neg(y)))));
}

export function intAt(list: u32, index: u32): u32 {
  return load<u32>(list + 4 * index);
}

/** This thread's own working space. */
export let scratch: u32 = 0;

export function useScratch(address: u32): void {
  scratch = address;
}
