import { bootstrapInterval } from "../core/bootstrap.ts";
import { at } from "../core/lists.ts";
import { mean, signed } from "../core/numbers.ts";

/** With fewer held-out questions than this, a change says nothing. */
export const LEAST_CHECKED = 5;

/** Each question's score before and after. */
export type Paired = [number, number][];

export interface Change {
  before: number | null;
  after: number | null;
  /** 95%, paired. */
  interval: [number, number] | null;
}

export function changeOf(scores: Paired): Change {
  if (!scores.length) return { before: null, after: null, interval: null };
  const average = (side: number) => mean(scores.map((pair) => at(pair, side)));
  const interval = bootstrapInterval(scores.map(([before, after]) => after - before));
  return { before: average(0), after: average(1), interval };
}

export function describeChange({ before, after, interval }: Change, scale = 1): string {
  const [from, to] = [scale * (before ?? 0), scale * (after ?? 0)];
  const range = interval?.map((end) => signed(scale * end)).join(" to ");
  return `from ${from.toFixed(1)} to ${to.toFixed(1)} (${signed(to - from)}; 95%: ${range})`;
}

/** Whether the second side leads by more than a standard error. */
export function leads(scores: Paired): boolean {
  const changes = scores.map(([before, after]) => after - before);
  const error = Math.sqrt(mean(changes.map((change) => (change - mean(changes)) ** 2)) / (changes.length - 1));
  return changes.length >= LEAST_CHECKED && mean(changes) > error;
}
