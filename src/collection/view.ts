import type { Block, Span } from "../core/documents.ts";
import { type Box, marksOf, turnedBack, turnsOf } from "../core/marks.ts";
import type { DocumentRecord } from "./records.ts";

/** One part of a document, to be shown. For a PDF or an image, a part is a page. */
export interface View {
  title: string;
  /** From 1. */
  part: number;
  parts: number;
  /** Whether its parts are pages that can be drawn. */
  paged: boolean;
  hasOriginal: boolean;
  blocks: (Block & { text: string })[];
  /** Where the highlighted text stands on this page, once that is upright. */
  boxes: Box[];
  warnings: string[];
}

/** In characters. */
const PART_LENGTH = 30_000;

/** Where each part of an unpaged text starts. No passage is cut. */
function partStarts({ passages }: DocumentRecord): number[] {
  const starts = [0];
  for (const [i, { start }] of passages.entries()) {
    if (i > 0 && start - starts.at(-1)! > PART_LENGTH) starts.push(passages[i - 1]!.end);
  }
  return starts;
}

/** The part that is asked for, or else the one where the first highlight starts. */
export function viewOf(record: DocumentRecord, highlights: Span[], asked?: number): View {
  const { title, text, blocks, warnings, layout } = record;
  const first = highlights[0]?.start ?? -1;
  const starts = layout ? [] : partStarts(record);
  const parts = layout?.pages ?? starts.length;
  const holding = layout
    ? (blocks.findLast(({ start }) => start <= first)?.page ?? 1)
    : starts.findLastIndex((start) => start <= first) + 1;
  const part = Math.min(parts, Math.max(1, asked ?? holding));
  const [from = 0, to = text.length] = starts.slice(part - 1);
  const shown = blocks
    .filter(({ page, start, end }) => (layout ? page === part : end > from && start < to))
    .map((block) => ({ ...block, start: Math.max(block.start, from), end: Math.min(block.end, to) }));
  const turns = layout ? turnsOf(layout.marks, part) : 0;
  const marks = layout ? highlights.flatMap((span) => marksOf(layout.marks, span)) : [];
  return {
    title,
    part,
    parts,
    warnings,
    paged: !!layout,
    hasOriginal: !!record.source,
    blocks: shown.map((block) => ({ ...block, text: text.slice(block.start, block.end) })),
    boxes: marks.filter(({ page }) => page === part).map(({ box }) => turnedBack(box, turns)),
  };
}
