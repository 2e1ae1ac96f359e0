/** Most files draw their text in reading order. These are the mends for those that do not. */
import { at } from "../../core/lists.ts";
import { median } from "../../core/numbers.ts";
import { isFigure } from "../header.ts";
import { endOf, isLevel, type Line, lineOf, type Piece, runs } from "./lines.ts";

/** In multiples of the font's size. */
const [NARROWEST_PROSE, WIDEST_STEP] = [9, 5];
const FEWEST_LINES = 3;
/** A page in more runs than this is a map or a chart. */
const MOST_RUNS = 200;

const isWide = ({ text, width, size }: Piece) => width >= NARROWEST_PROSE * size && text.split(" ").length >= 4;
const shareOf = <Item>(items: Item[], test: (item: Item) => boolean) => items.filter(test).length / items.length;
const runsOn = (pieces: Piece[]) => shareOf(pieces, ({ text }) => /^\p{Ll}/u.test(text)) >= 0.3;

/** Where a column of prose starts whose lines were each drawn right after one of the column before. */
function gutterOf(lines: Line[]): number | undefined {
  const cells = lines.flatMap((line) => line.cells);
  const steps = new Map<number, [Piece, Piece][]>();
  for (const [i, right] of cells.slice(1).entries()) {
    const left = at(cells, i);
    const beside = right.start > endOf(left) && Math.abs(right.baseline - left.baseline) < 1.5 * left.size;
    const place = Math.round(right.start / 3);
    if (beside && isWide(left) && isWide(right)) steps.set(place, [...(steps.get(place) ?? []), [left, right]]);
  }
  const starts = [...steps.values()]
    .filter((pairs) => pairs.length >= FEWEST_LINES && [0, 1].every((side) => runsOn(pairs.map((pair) => pair[side]!))))
    .map((pairs) => at(pairs, 0)[1].start - 3);
  return starts.length ? Math.min(...starts) : undefined;
}

/** Columns that were drawn line by line across the page, one after another. */
function untangled(lines: Line[]): Line[] {
  const gutter = gutterOf(lines);
  if (gutter === undefined) return lines;
  const crosses = ({ cells }: Line) => cells.some((cell) => cell.start < gutter && endOf(cell) > gutter);
  const side = (band: Line[], isLeft: boolean) =>
    band
      .map(({ cells }) => cells.filter(({ start }) => start < gutter === isLeft))
      .filter(({ length }) => length)
      .map(lineOf);
  return runs(lines, (line, next) => !crosses(line) && !crosses(next)).flatMap((band) =>
    crosses(at(band, 0)) ? band : [...side(band, true), ...untangled(side(band, false))],
  );
}

/** Lines that lie one under another. */
function stacksOf(lines: Line[]): Line[][] {
  return runs(
    lines,
    (line, next) =>
      next.baseline > line.baseline &&
      next.baseline - line.baseline < WIDEST_STEP * line.size &&
      next.box.turns === line.box.turns &&
      Math.abs(next.start - line.start) < NARROWEST_PROSE * line.size,
  );
}

/** Tables that were drawn in some other order than row by row, with their lines put together by their baselines. */
function gathered(lines: Line[]): Line[] {
  const loose = stacksOf(lines).flatMap((stack) => (extentOf(stack).isProse ? [] : stack));
  const places = new Map(loose.map((line, i) => [line, i]));
  const levels = runs(
    loose.toSorted((a, b) => a.baseline - b.baseline),
    (_, next, level) =>
      Math.abs(next.baseline - at(level, 0).baseline) < 0.3 * next.size && isLevel(at(level, 0), next),
  );
  const cellsOf = (level: Line[]) => level.flatMap(({ cells }) => cells).sort((a, b) => a.start - b.start);
  const isData = (level: Line[]) => cellsOf(level).length > 1 && cellsOf(level).some(({ text }) => isFigure(text));
  const drawnAt = (level: Line[]) => level.map((line) => places.get(line)!);
  let ordered = lines;
  for (const band of runs(
    levels,
    (level, next) => at(next, 0).baseline - at(level, 0).baseline < 3 * at(next, 0).size,
  )) {
    const data = band.filter(isData);
    const tangled = data.filter(
      (level, i) => i > 0 && Math.min(...drawnAt(level)) < Math.max(...drawnAt(at(data, i - 1))),
    );
    if (data.length < Math.max(FEWEST_LINES, band.length / 2) || tangled.length < data.length / 2) continue;
    const members = new Set(band.flat());
    const first = ordered.find((line) => members.has(line));
    const rows = band.map((level) => lineOf(cellsOf(level)));
    ordered = ordered.flatMap((line) => (line === first ? rows : members.has(line) ? [] : line));
  }
  return ordered;
}

function extentOf(stack: Line[]) {
  const [first, last] = [at(stack, 0), at(stack, -1)];
  return {
    stack,
    isProse: stack.length >= FEWEST_LINES && shareOf(stack, (line) => isWide(line) && !line.tabular) > 0.6,
    left: median(stack.map(({ start }) => start)),
    right: median(stack.map(endOf)),
    top: first.baseline,
    bottom: last.baseline,
    turns: first.box.turns,
    leftward: shareOf(stack, ({ box }) => box.leftward) > 0.5,
  };
}

type Extent = ReturnType<typeof extentOf>;

function precedes(a: Extent, b: Extent): boolean {
  if (!a.isProse || !b.isProse || a.turns !== b.turns) return false;
  const overlap = (low: "left" | "top", high: "right" | "bottom", of: typeof Math.max) =>
    (Math.min(a[high], b[high]) - Math.max(a[low], b[low])) / of(a[high] - a[low], b[high] - b[low]);
  const [first, second] = a.leftward ? [b, a] : [a, b];
  return (
    (a.bottom < b.top && overlap("left", "right", Math.max) > 0.8) ||
    (first.right < second.left && overlap("top", "bottom", Math.min) > 0.5)
  );
}

export function inReadingOrder(lines: Line[]): Line[] {
  const stacks = stacksOf(gathered(untangled(lines)));
  if (stacks.length > MOST_RUNS) return stacks.flat();
  const ordered: Extent[] = [];
  for (const extent of stacks.map(extentOf)) {
    const place = ordered.findIndex((other) => precedes(extent, other));
    ordered.splice(place < 0 ? ordered.length : place, 0, extent);
  }
  return ordered.flatMap(({ stack }) => stack);
}
