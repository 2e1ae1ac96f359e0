export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i]! > values[best]!) best = i;
  return best;
}

export function logSumExp(values: ArrayLike<number>): number {
  const top = values[argmax(values)]!;
  let total = 0;
  for (let i = 0; i < values.length; i++) total += Math.exp(values[i]! - top);
  return top + Math.log(total);
}

export function softmax(values: readonly number[]): number[] {
  const normaliser = logSumExp(values);
  return values.map((value) => Math.exp(value - normaliser));
}

/** Writes `values` as signed bytes that span -127..127, and returns what one step is worth. */
export function quantise(values: Float32Array, codes: Int8Array): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]!) > largest) largest = Math.abs(values[i]!);
  const step = largest / 127 || 1;
  // Rounds by truncating a positive number, which is several times faster than Math.round.
  for (let i = 0; i < values.length; i++) codes[i] = ((values[i]! / step + 128.5) | 0) - 128;
  return step;
}

/** A difference, to one decimal place. */
export function signed(value: number): string {
  const text = value.toFixed(1).replace(/^-(?=0\.0$)/, "");
  return text.startsWith("-") ? text : `+${text}`;
}

/** The upper of the two middle values, where their count is even, and 0 for none. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** A probability from a linear model. */
export function logistic(features: number[], weights: number[]): number {
  return 1 / (1 + Math.exp(-sum(features.map((value, i) => value * weights[i]!))));
}
