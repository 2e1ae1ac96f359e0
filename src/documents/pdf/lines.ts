import { at } from "../../core/lists.ts";
import type { Box } from "../../core/marks.ts";
import { commonest } from "../commonest.ts";
import { joined, type Marked } from "../text-builder.ts";

/** Some text on one baseline. Lengths are in points, and run along and across the writing, however the page is turned. */
export interface Piece {
  text: string;
  size: number;
  /** Absent where it mixes fonts. */
  font?: string;
  start: number;
  width: number;
  /** Grows from one line to the next. */
  baseline: number;
  box: Box;
}

export interface Line extends Piece, Marked {
  /** Its parts, between gaps wider than a space. */
  cells: Piece[];
  /** How far down the displayed page it lies, from 0 to 1. */
  depth: number;
  /** Whether it has gaps too wide for justified text. */
  tabular: boolean;
}

/** In multiples of the font's size. */
const [WORD_GAP, CELL_GAP, COLUMN_GAP] = [0.15, 0.75, 1.8];
/** A bullet or a section's number, which may hang well before its text. */
const LABEL = /^(?:[^\p{L}\d]|\(?\w{1,3}[.)]|\d+(?:\.\d+)+\.?)\s*$/u;

export const endOf = ({ start, width }: Piece) => start + width;
const lengthOf = ({ text }: Piece) => text.length;
const gapBetween = (a: Piece, b: Piece) => Math.max(b.start - endOf(a), a.start - endOf(b)) / Math.max(a.size, b.size);

/** Groups neighbours for as long as they belong together. */
export function runs<Item>(items: Item[], together: (item: Item, next: Item, run: Item[]) => boolean): Item[][] {
  const found: Item[][] = [];
  for (const item of items) {
    const run = found.at(-1);
    if (run && together(at(run, -1), item, run)) run.push(item);
    else found.push([item]);
  }
  return found;
}

function merged(pieces: Piece[]): Piece {
  if (pieces.length === 1) return at(pieces, 0);
  const size = commonest(pieces, (piece) => piece.size, lengthOf) ?? 0;
  const usual = pieces.find((piece) => piece.size === size) ?? at(pieces, 0);
  const box = { ...usual.box, leftward: !!commonest(pieces, (piece) => piece.box.leftward, lengthOf) };
  let [text, start, end] = ["", Infinity, -Infinity];
  for (const [i, piece] of pieces.entries()) {
    text += i > 0 && gapBetween(at(pieces, i - 1), piece) > WORD_GAP ? ` ${piece.text}` : piece.text;
    [start, end] = [Math.min(start, piece.start), Math.max(end, endOf(piece))];
    [box.left, box.top] = [Math.min(box.left, piece.box.left), Math.min(box.top, piece.box.top)];
    [box.right, box.bottom] = [Math.max(box.right, piece.box.right), Math.max(box.bottom, piece.box.bottom)];
  }
  const font = pieces.every((piece) => piece.font === usual.font) ? usual.font : undefined;
  return {
    text: text.replace(/\s+/g, " ").trim(),
    font,
    size,
    start,
    width: end - start,
    baseline: usual.baseline,
    box,
  };
}

export function marked({ text, box }: Piece): Marked {
  return { text, marks: [{ start: 0, end: text.length, box }] };
}

export function lineOf(cells: Piece[]): Line {
  const whole = merged(cells);
  const isWide = (cell: Piece, i: number) =>
    i > 0 && gapBetween(at(cells, i - 1), cell) > COLUMN_GAP && !(i === 1 && LABEL.test(at(cells, 0).text));
  const depth = (whole.box.top + 3 * whole.box.bottom) / 4;
  const { text, marks } = joined(cells.map(marked), " ");
  const { size, font, start, width, baseline, box } = whole;
  return { text, marks, size, font, start, width, baseline, box, cells, depth, tabular: cells.some(isWide) };
}

/** The tolerance takes in superscripts and subscripts. */
export function isLevel(a: Piece, b: Piece): boolean {
  return Math.abs(a.baseline - b.baseline) < 0.6 * Math.max(a.size, b.size) && a.box.turns === b.box.turns;
}

function cellsOf(drawn: Piece[]): Piece[] {
  // Right-to-left text is drawn in either order, so its position decides.
  const leftward = commonest(drawn, ({ box }) => box.leftward, lengthOf);
  const pieces = leftward ? drawn.toSorted((a, b) => b.start - a.start) : drawn;
  const isBullet = ({ text }: Piece) => /^[•◦▪■●]\s*$/.test(text);
  return runs(pieces, (piece, next) => gapBetween(piece, next) <= CELL_GAP || isBullet(piece)).map((run) => {
    const cell = merged(run);
    return /^\s|\s$/.test(cell.text) ? { ...cell, text: cell.text.trim() } : cell;
  });
}

/** A page's lines in the order they were drawn. */
export function linesOf(pieces: Piece[]): Line[] {
  let largest: Piece | undefined;
  const visible = pieces.filter(({ text, size }) => text.trim() && size > 0);
  const rows = runs(visible, (piece, next, { length }) => {
    if (length === 1 || piece.size >= largest!.size) largest = piece;
    return isLevel(largest!, next);
  });
  return rows.map((row) => lineOf(cellsOf(row)));
}
