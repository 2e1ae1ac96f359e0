/** `items[index]`, where a missing item would be a bug. Negative indexes count from the end. */
export function at<T>(items: ArrayLike<T>, index: number): T {
  const item = items[index < 0 ? items.length + index : index];
  if (item === undefined) throw new RangeError(`No item at ${index} of ${items.length}`);
  return item;
}

/** A copy with the highest scores first. Ties keep their order. */
export function ranked<T>(items: Iterable<T>, score: (item: T) => number): T[] {
  return Array.from(items, (item) => ({ item, score: score(item) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** The first item for each key. */
export function distinct<T>(items: Iterable<T>, key: (item: T) => unknown): T[] {
  const first = new Map<unknown, T>();
  for (const item of items) if (!first.has(key(item))) first.set(key(item), item);
  return [...first.values()];
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** Runs of items whose sizes add up to no more than `budget`. An item that is larger stands alone. */
export function packs<T>(items: readonly T[], sizeOf: (item: T) => number, budget: number): T[][] {
  const runs: T[][] = [];
  let room = -1;
  for (const item of items) {
    if (sizeOf(item) > room) {
      runs.push([]);
      room = budget;
    }
    at(runs, -1).push(item);
    room -= sizeOf(item);
  }
  return runs;
}
