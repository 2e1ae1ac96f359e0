import { ranked } from "../core/lists.ts";

/** The value that carries the most weight among the items. */
export function commonest<T, V>(items: T[], value: (item: T) => V, weight: (item: T) => number): V | undefined {
  const totals = new Map<V, number>();
  for (const item of items) totals.set(value(item), (totals.get(value(item)) ?? 0) + weight(item));
  return ranked(totals, ([, total]) => total)[0]?.[0];
}
