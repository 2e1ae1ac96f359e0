import { at } from "../../core/lists.ts";
import { endOf, type Line, type Piece } from "./lines.ts";

/** The lines of one cell, and how far they reach. */
export interface Cell {
  pieces: Piece[];
  left: number;
  right: number;
}

/** Cells side by side, and the lines that they came from. Most have one cell, and are lines of prose. */
export interface DrawnRow {
  cells: Cell[];
  lines: Line[];
  top: number;
  bottom: number;
  size: number;
}

/** In lines. A taller cell is taken for a column of prose. */
const TALLEST_CELL = 10;
/** In multiples of the font's size: the widest step between two lines of a cell. */
const LEADING = 1.6;

const cellOf = (piece: Piece): Cell => ({ pieces: [piece], left: piece.start, right: endOf(piece) });
const isUnder = (upper: Piece, piece: Piece) =>
  piece.baseline > upper.baseline && piece.baseline - upper.baseline <= LEADING * piece.size;

function widen(cell: Cell, piece: Piece): void {
  [cell.left, cell.right] = [Math.min(cell.left, piece.start), Math.max(cell.right, endOf(piece))];
}

/** A first cell's earlier lines were taken for prose until a second cell showed where the row begins. */
function reclaim(rows: DrawnRow[], second: Piece): void {
  const row = at(rows, -1);
  const first = at(row.cells, 0);
  // A cell that is centred beside the first starts as far below its top as above its foot.
  const top = second.baseline - Math.max(0, row.bottom - second.baseline) - second.size / 2;
  for (let before = rows.at(-2); before?.cells.length === 1; before = rows.at(-2)) {
    const piece = at(at(before.cells, 0).pieces, 0);
    if (piece.baseline < top || endOf(piece) > second.start || !isUnder(piece, at(first.pieces, 0))) return;
    first.pieces.unshift(piece);
    widen(first, piece);
    row.lines.unshift(...before.lines);
    row.top = piece.baseline;
    rows.splice(-2, 1);
  }
}

/** Whether a piece starts the row's next cell or goes on with its last one, in which case it is put there. */
function extend(rows: DrawnRow[], piece: Piece, sameLine: boolean): boolean {
  const row = rows.at(-1);
  if (!row) return false;
  const cell = at(row.cells, -1);
  const last = at(cell.pieces, -1);
  const rise = (row.bottom - piece.baseline) / piece.size;
  const beside =
    piece.start > cell.right && rise > -0.9 && rise < 1.3 * TALLEST_CELL && piece.box.turns === last.box.turns;
  if (beside || sameLine) {
    if (row.cells.length === 1) reclaim(rows, piece);
    row.cells.push(cellOf(piece));
  } else if (row.cells.length > 1 && cell.pieces.length < TALLEST_CELL && isUnder(last, piece)) {
    if (piece.start < at(row.cells, -2).right || piece.start > cell.right) return false;
    cell.pieces.push(piece);
    widen(cell, piece);
  } else return false;
  [row.top, row.bottom] = [Math.min(row.top, piece.baseline), Math.max(row.bottom, piece.baseline)];
  return true;
}

/** Word processors draw a table cell by cell, so a row with wrapped cells arrives as many lines. */
export function rowsOf(lines: Line[]): DrawnRow[] {
  const rows: DrawnRow[] = [];
  for (const line of lines) {
    for (const [i, piece] of line.cells.entries()) {
      if (extend(rows, piece, i > 0)) continue;
      rows.push({ cells: [cellOf(piece)], lines: [], top: piece.baseline, bottom: piece.baseline, size: piece.size });
    }
    at(rows, -1).lines.push(line);
  }
  return rows;
}
