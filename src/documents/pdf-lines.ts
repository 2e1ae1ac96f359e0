import type { PageViewport } from "pdfjs-dist";
import type { TextItem } from "pdfjs-dist/types/src/display/api.d.ts";
import { at } from "../core/lists.ts";
import { commonest } from "./commonest.ts";

/** Lengths are in points, and run along and across the writing, however the page is turned. */
export interface Line {
  text: string;
  size: number;
  /** Absent where the line mixes fonts. */
  font?: string;
  start: number;
  width: number;
  /** Grows from one line to the next. */
  baseline: number;
  /** How far down the displayed page the line starts, from 0 to 1. */
  depth: number;
  /** Whether it has gaps as wide as those between a table's columns. */
  tabular: boolean;
}

interface Piece extends Omit<Line, "tabular"> {
  angle: number;
  direction: string;
}

/** In multiples of the font's size. */
const WORD_GAP = 0.15;
const COLUMN_GAP = 1.8;
/** A bullet or a section's number, which may hang well before its text. */
const LABEL = /^(?:\S|\(?\w{1,3}[.)]|\d+(?:\.\d+)+\.?)\s*$/u;

function place(item: TextItem, viewport: PageViewport): Piece {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0]: number[] = item.transform;
  const vertical = item.dir === "ttb";
  const angle = Math.atan2(b, a) - (vertical ? Math.PI / 2 : 0);
  return {
    // Symbol fonts put their bullets in the private use area.
    text: item.str.replace(/^\p{Co}$/u, "•").replace(/\p{Cc}/gu, ""),
    size: Math.round((10 * Math.abs(a * d - b * c)) / Math.hypot(a, b)) / 10,
    font: item.fontName,
    start: x * Math.cos(angle) + y * Math.sin(angle),
    width: vertical ? item.height : item.width,
    baseline: x * Math.sin(angle) - y * Math.cos(angle),
    depth: viewport.convertToViewportPoint(x, y)[1] / viewport.height,
    angle,
    direction: item.dir,
  };
}

function join(drawn: Piece[]): Line {
  const length = ({ text }: Piece) => text.length;
  // Right-to-left text is drawn in either order, so its position decides.
  const leftward = commonest(drawn, (piece) => piece.direction, length) === "rtl";
  const pieces = leftward ? drawn.toSorted((a, b) => b.start - a.start) : drawn;
  const size = commonest(pieces, (piece) => piece.size, length) ?? 0;
  const { font, depth, baseline } = pieces.find((piece) => piece.size === size) ?? at(pieces, 0);
  let [text, tabular, start, end] = ["", false, Infinity, -Infinity];
  for (const [i, piece] of pieces.entries()) {
    const before = pieces[i - 1] ?? piece;
    const gap = Math.max(piece.start - before.start - before.width, before.start - piece.start - piece.width) / size;
    tabular ||= gap > COLUMN_GAP && !(i === 1 && LABEL.test(text));
    text += gap > WORD_GAP ? ` ${piece.text}` : piece.text;
    start = Math.min(start, piece.start);
    end = Math.max(end, piece.start + piece.width);
  }
  return {
    text: text.replace(/\s+/g, " ").trim(),
    font: pieces.every((piece) => piece.font === font) ? font : undefined,
    width: end - start,
    size,
    start,
    baseline,
    depth,
    tabular,
  };
}

/** The tolerance takes in superscripts and subscripts. */
function isLevel(a: Piece, b: Piece): boolean {
  return Math.abs(a.baseline - b.baseline) < 0.6 * Math.max(a.size, b.size) && Math.cos(a.angle - b.angle) > 0.99;
}

/** A page's lines in the order they were drawn, which is nearly always reading order, also across columns. */
export function linesOf(items: TextItem[], viewport: PageViewport): Line[] {
  const rows: Piece[][] = [];
  let largest: Piece | undefined;
  for (const item of items) {
    const piece = place(item, viewport);
    if (!piece.text.trim() || !(piece.size > 0)) continue;
    if (largest && isLevel(largest, piece)) {
      at(rows, -1).push(piece);
      if (piece.size >= largest.size) largest = piece;
    } else {
      rows.push([piece]);
      largest = piece;
    }
  }
  return rows.map(join);
}
