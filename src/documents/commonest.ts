/** The value that carries the most weight among the items. */
export function commonest<T, V>(items: T[], value: (item: T) => V, weight: (item: T) => number): V | undefined {
  if (items.length === 1) return value(items[0]!);
  const totals = new Map<V, number>();
  for (const item of items) totals.set(value(item), (totals.get(value(item)) ?? 0) + weight(item));
  let [best, most]: [V | undefined, number] = [undefined, -Infinity];
  for (const [one, total] of totals) if (total > most) [best, most] = [one, total];
  return best;
}
