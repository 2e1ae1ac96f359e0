import type { Span } from "./documents.ts";
import { argmax } from "./numbers.ts";

/** A rectangle on a page as it is displayed, in shares of the page's width and height. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
  /** Clockwise quarter turns of the writing. */
  turns: number;
  /** Whether it is read from right to left. */
  leftward: boolean;
}

/** Where a stretch of a document's text stands on its page. */
export interface Mark extends Span {
  page: number;
  box: Box;
}

const SCALE = 10_000;
const FIELDS = 9;
type Fields = [number, number, number, number, number, number, number, number, number];

/** Marks as they are stored. */
export function packMarks(marks: Mark[]): Int32Array {
  const packed = new Int32Array(marks.length * FIELDS);
  for (const [i, { start, end, page, box }] of marks.entries()) {
    const sides = [box.left, box.top, box.right, box.bottom].map((share) => Math.round(share * SCALE));
    packed.set([start, end, page, box.turns, Number(box.leftward), ...sides], i * FIELDS);
  }
  return packed;
}

/** The part of a box between two shares of its text. */
function cut(box: Box, from: number, to: number): Box {
  const flow = (box.turns + (box.leftward ? 2 : 0)) % 4;
  const [near, far] = flow < 2 ? [from, to] : [1 - to, 1 - from];
  const between = (low: number, high: number, share: number) => low + (high - low) * share;
  return flow % 2
    ? { ...box, top: between(box.top, box.bottom, near), bottom: between(box.top, box.bottom, far) }
    : { ...box, left: between(box.left, box.right, near), right: between(box.left, box.right, far) };
}

/** The marks of a stretch of text. One that it covers in part is cut in proportion. */
export function marksOf(packed: Int32Array, span: Span): Mark[] {
  const found: Mark[] = [];
  for (let i = 0; i < packed.length; i += FIELDS) {
    if (packed[i]! >= span.end || packed[i + 1]! <= span.start) continue;
    const [first, last, page, turns, leftward, left, top, right, bottom] = [...packed.slice(i, i + FIELDS)] as Fields;
    const sides = { left: left / SCALE, top: top / SCALE, right: right / SCALE, bottom: bottom / SCALE };
    const [start, end] = [Math.max(first, span.start), Math.min(last, span.end)];
    const share = (offset: number) => (offset - first) / (last - first);
    found.push({ start, end, page, box: cut({ ...sides, turns, leftward: !!leftward }, share(start), share(end)) });
  }
  return found;
}

/** The clockwise quarter turns of most of a page's writing. */
export function turnsOf(packed: Int32Array, page: number): number {
  const letters = [0, 0, 0, 0];
  for (let i = 0; i < packed.length; i += FIELDS) {
    if (packed[i + 2] === page) letters[packed[i + 3]! & 3]! += packed[i + 1]! - packed[i]!;
  }
  return argmax(letters);
}

/** Where a box stands once its page has been turned back by some quarters. */
export function turnedBack(box: Box, turns: number): Box {
  const { left, top, right, bottom } = box;
  const once = { ...box, left: top, right: bottom, top: 1 - right, bottom: 1 - left, turns: (box.turns + 3) % 4 };
  return turns ? turnedBack(once, turns - 1) : box;
}
