/** How many leading tokens two sequences share, up to `limit`. */
export function sharedPrefix(a: number[], b: number[], limit: number): number {
  let length = 0;
  while (length < limit && length < a.length && a[length] === b[length]) length++;
  return length;
}
