import type { Block } from "../core/documents.ts";
import type { Mark } from "../core/marks.ts";
import { checkLimit } from "./limits.ts";

/** Text that may know where it stands on its page. */
export interface Marked {
  text: string;
  marks?: Omit<Mark, "page">[];
}

export function joined(parts: (string | Marked)[], between = ""): Marked {
  const whole: Required<Marked> = { text: "", marks: [] };
  for (const [i, part] of parts.entries()) {
    if (i > 0) whole.text += between;
    const { text, marks = [] } = typeof part === "string" ? { text: part } : part;
    const shift = whole.text.length;
    for (const { start, end, box } of marks) whole.marks.push({ start: start + shift, end: end + shift, box });
    whole.text += text;
  }
  return whole;
}

/** Runs of spaces as one, without the soft hyphens and zero-width spaces that would split a word for search. */
export function tidy(text: string): string {
  return text
    .replace(/[\u00ad\u200b\ufeff]/g, "")
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .trim();
}

export function oneLine(text: string): string {
  return tidy(text).replaceAll("\n", " ");
}

/** Joins a reader's blocks into one canonical text. */
export class TextBuilder {
  text = "";
  readonly blocks: Block[] = [];
  readonly marks: Mark[] = [];

  /** Adds a block unless it is blank, and returns it. */
  add(content: string | Marked, details: Omit<Block, "start" | "end">): Block | undefined {
    const { text, marks = [] } = typeof content === "string" ? { text: content } : content;
    const trimmed = text.trim();
    if (!trimmed) return undefined;
    const previous = this.blocks.at(-1);
    const tight = previous?.kind === details.kind && (details.kind === "list-item" || details.kind === "table-row");
    if (previous) this.text += tight ? "\n" : "\n\n";
    const block = { ...details, start: this.text.length, end: this.text.length + trimmed.length };
    checkLimit("characters", block.end);
    const shift = block.start - (text.length - text.trimStart().length);
    for (const { start, end, box } of marks) {
      this.marks.push({ start: start + shift, end: Math.min(end + shift, block.end), page: details.page ?? 1, box });
    }
    this.text += trimmed;
    this.blocks.push(block);
    return block;
  }
}
