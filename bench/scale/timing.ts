import { at } from "../../src/core/lists.ts";

/** In milliseconds. */
export async function timed(job: () => unknown): Promise<number> {
  const started = performance.now();
  await job();
  return performance.now() - started;
}

/** The time of a job for each item in turn. */
export async function timedEach<Item>(items: Item[], job: (item: Item) => unknown): Promise<number[]> {
  const times: number[] = [];
  for (const item of items) times.push(await timed(() => job(item)));
  return times;
}

export function percentile(values: number[], percent: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return at(sorted, Math.ceil((percent / 100) * sorted.length) - 1);
}

/** A line of JSON, with three significant figures. */
export function show(row: Record<string, unknown>): void {
  console.log(JSON.stringify(row, (_, value) => (typeof value === "number" ? Number(value.toPrecision(3)) : value)));
}
