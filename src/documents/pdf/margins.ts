import type { Line } from "./lines.ts";

/** The share of a page's height, at its top and at its foot, where running lines are looked for. */
const MARGIN = 0.14;
/** Body text never comes this close to the edge. */
const RIM = 0.06;
const MOST_LINES = 4;
const FEWEST_REPEATS = 3;
const LONGEST_LINE = 200;
/** In words. */
const LONGEST_LABEL = 4;
const PAGE_NUMBER = /^[\s\p{Pd}]*(?:page )?(?:\d+|[ivx]+)(?: ?(?:of|\/) ?\d+)?[\s\p{Pd}]*$/iu;

/**
 * What a running line shares with its like on other pages: its place, and its text but for one number that keeps step
 * with the page. Lines that differ in any other number, such as totals, share nothing.
 */
function signatures({ text, depth }: Line, page: number): string[] {
  if (text.length > LONGEST_LINE) return [];
  // A short label such as "Invoice 1042" may keep step with the page too, and is content.
  const mayCountPages = PAGE_NUMBER.test(text) || /\bpage\b/i.test(text) || text.split(" ").length > LONGEST_LABEL;
  const stepped = Array.from(mayCountPages ? text.matchAll(/\d+/g) : [], ({ 0: digits, index }) => {
    return `${text.slice(0, index)}{${Number(digits) - page}}${text.slice(index + digits.length)}`;
  });
  return [text, ...stepped].map((form) => `${Math.round(depth * 100)} ${form}`);
}

const inset = ({ depth }: Line) => Math.min(depth, 1 - depth);

/** A page's lines from its top inwards, and from its foot inwards. */
function edges(lines: Line[]): Line[][] {
  const upwards = lines.toSorted((a, b) => b.depth - a.depth);
  return [upwards.slice(-MOST_LINES - 1).reverse(), upwards.slice(0, MOST_LINES + 1)];
}

/** Running headers, footers and page numbers. Of those with words, each one's first appearance is in `firsts` too. */
export function runningLines(pages: Line[][], bodySize: number): { running: Set<Line>; firsts: Set<Line> } {
  // With nothing further in, the first lines of the pages are the body.
  const margin = pages.flat().some((line) => inset(line) > MARGIN) ? MARGIN : RIM;
  const pageEdges = pages.map(edges);
  const keys = new Map<Line, string[]>();
  const seen = new Map<string, { first: Line; count: number }>();
  for (const [page, both] of pageEdges.entries()) {
    for (const line of new Set(both.flat())) {
      // Large type is a title, though slides repeat it.
      if (inset(line) > margin || (line.size > 1.3 * bodySize && !line.tabular)) continue;
      keys.set(line, signatures(line, page));
      for (const key of keys.get(line) ?? []) {
        const { first, count } = seen.get(key) ?? { first: line, count: 0 };
        seen.set(key, { first, count: count + 1 });
      }
    }
  }
  const enough = Math.max(2, Math.min(FEWEST_REPEATS, pages.length));
  const repeats = (line: Line) =>
    (keys.get(line) ?? []).flatMap((key) => seen.get(key) ?? []).filter(({ count }) => count >= enough);

  const [running, firsts] = [new Set<Line>(), new Set<Line>()];
  for (const edge of pageEdges.flat()) {
    for (const [i, line] of edge.slice(0, MOST_LINES).entries()) {
      if (repeats(line).length === 0) break;
      // A table's repeated column names sit close above its rows, and stay.
      const inner = edge[i + 1];
      if (inner && inset(line) > RIM && Math.abs(inner.baseline - line.baseline) < 2 * line.size) continue;
      for (const outer of edge.slice(0, i + 1)) {
        running.add(outer);
        if (!PAGE_NUMBER.test(outer.text) && repeats(outer).every(({ first }) => first === outer)) firsts.add(outer);
      }
    }
  }
  return { running, firsts };
}
