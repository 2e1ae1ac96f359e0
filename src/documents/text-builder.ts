import type { Block } from "../core/documents.ts";

/** Joins a reader's blocks into one canonical text. */
export class TextBuilder {
  text = "";
  readonly blocks: Block[] = [];

  /** Adds a block unless it is blank, and returns it. */
  add(content: string, details: Omit<Block, "start" | "end">): Block | undefined {
    const trimmed = content.trim();
    if (!trimmed) return undefined;
    const previous = this.blocks.at(-1);
    const tight = previous?.kind === details.kind && (details.kind === "list-item" || details.kind === "table-row");
    if (previous) this.text += tight ? "\n" : "\n\n";
    const block = { ...details, start: this.text.length, end: this.text.length + trimmed.length };
    this.text += trimmed;
    this.blocks.push(block);
    return block;
  }
}
