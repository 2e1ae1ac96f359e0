import { BLOCK_KINDS, type Block, type DocumentText, type PassageSpan } from "../core/documents.ts";
import { type PackedText, packText, wholeText } from "./packed-text.ts";

export type Content = Pick<DocumentText, "text" | "blocks" | "passages">;

/** A document's content in a few flat arrays, which load far faster than an object a block and take less room. */
export interface PackedContent {
  text: PackedText;
  /** For each block: its start, end, page, kind and level. A page or level of 0 is none. */
  blocks: Uint32Array;
  /** For each passage: its start, end and page, and its title's place in `titles`. */
  passages: Uint32Array;
  titles: string[];
  /** Present where the file gave its passages ids. */
  ids?: (string | undefined)[];
}

const [BLOCK_FIELDS, PASSAGE_FIELDS] = [5, 4];

function flattened<Item>(items: Item[], width: number, fields: (item: Item) => number[]): Uint32Array {
  const flat = new Uint32Array(items.length * width);
  for (const [i, item] of items.entries()) flat.set(fields(item), i * width);
  return flat;
}

export function packContent({ text, blocks, passages }: Content): PackedContent {
  const titles = [...new Set(passages.map(({ title }) => title))];
  const places = new Map(titles.map((title, i) => [title, i]));
  const blockFields = ({ start, end, page = 0, kind, level = 0 }: Block) => [
    start,
    end,
    page,
    BLOCK_KINDS.indexOf(kind),
    level,
  ];
  const passageFields = ({ start, end, page = 0, title }: PassageSpan) => [start, end, page, places.get(title)!];
  return {
    text: packText(text),
    blocks: flattened(blocks, BLOCK_FIELDS, blockFields),
    passages: flattened(passages, PASSAGE_FIELDS, passageFields),
    titles,
    ...(passages.some(({ id }) => id !== undefined) && { ids: passages.map(({ id }) => id) }),
  };
}

export function passageCount({ passages }: PackedContent): number {
  return passages.length / PASSAGE_FIELDS;
}

export function passageSpan({ passages, titles, ids }: PackedContent, index: number): PassageSpan {
  const at = index * PASSAGE_FIELDS;
  const span: PassageSpan = { title: titles[passages[at + 3]!]!, start: passages[at]!, end: passages[at + 1]! };
  if (passages[at + 2]) span.page = passages[at + 2];
  if (ids?.[index] !== undefined) span.id = ids[index];
  return span;
}

function block({ blocks }: PackedContent, index: number): Block {
  const at = index * BLOCK_FIELDS;
  const found: Block = { kind: BLOCK_KINDS[blocks[at + 3]!]!, start: blocks[at]!, end: blocks[at + 1]! };
  if (blocks[at + 2]) found.page = blocks[at + 2];
  if (blocks[at + 4]) found.level = blocks[at + 4];
  return found;
}

export function hasTableRows({ blocks }: PackedContent): boolean {
  const kind = BLOCK_KINDS.indexOf("table-row");
  for (let at = 0; at < blocks.length; at += BLOCK_FIELDS) if (blocks[at + 3] === kind) return true;
  return false;
}

export function unpackContent(content: PackedContent): Content {
  return {
    text: wholeText(content.text),
    blocks: Array.from({ length: content.blocks.length / BLOCK_FIELDS }, (_, i) => block(content, i)),
    passages: Array.from({ length: passageCount(content) }, (_, i) => passageSpan(content, i)),
  };
}
