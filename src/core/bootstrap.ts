import { at } from "./lists.ts";
import { mean } from "./numbers.ts";
import { seeded } from "./random.ts";

const RESAMPLES = 2000;

/** A 95% percentile interval for the mean. Given differences by question, it is a paired interval. */
export function bootstrapInterval(values: number[]): [number, number] {
  const random = seeded(1);
  const resample = () => mean(values.map(() => at(values, Math.floor(random() * values.length))));
  const means = Float64Array.from({ length: RESAMPLES }, resample).sort();
  return [at(means, 0.025 * RESAMPLES), at(means, 0.975 * RESAMPLES - 1)];
}
