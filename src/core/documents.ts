/** Offsets in UTF-16 units; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Their order is part of the stored format. */
export const BLOCK_KINDS = ["heading", "paragraph", "list-item", "code", "table-row"] as const;

export interface Block extends Span {
  kind: (typeof BLOCK_KINDS)[number];
  /** A heading's depth, from 1. */
  level?: number;
  page?: number;
}

export interface PassageSpan extends Span {
  /** Present where the file gave its passages ids. */
  id?: string;
  title: string;
  page?: number;
}

/** A file as one canonical text. Everything else about it is an offset into that text. */
export interface DocumentText {
  title: string;
  text: string;
  blocks: Block[];
  passages: PassageSpan[];
  warnings: string[];
}

export interface Passage {
  id: string;
  /** The document's name in its collection. */
  document: string;
  title: string;
  text: string;
  /** Where `text` starts in the document's text. */
  start: number;
  page?: number;
}

export interface Hit {
  passage: Passage;
  score: number;
}

/** A stretch of one passage. The offsets are into the passage's text. */
export interface Excerpt extends Span {
  passage: Passage;
}

/** What a generator reads to answer: excerpts, in reading order. */
export type Evidence = Excerpt[];

export function wholePassage(passage: Passage): Excerpt {
  return { passage, start: 0, end: passage.text.length };
}

export function excerptText({ passage, start, end }: Excerpt): string {
  return passage.text.slice(start, end);
}

/** Evidence with one entry a passage, holding all that was taken from it. */
export function byPassage(evidence: Evidence): { passage: Passage; text: string; spans: Span[] }[] {
  const passages = new Map(evidence.map(({ passage }) => [passageKey(passage), passage]));
  return Array.from(passages, ([key, passage]) => {
    const own = evidence.filter((excerpt) => passageKey(excerpt.passage) === key).sort((a, b) => a.start - b.start);
    return { passage, text: own.map(excerptText).join(" "), spans: own.map(inDocument) };
  });
}

/** An excerpt's offsets in its document's text. */
export function inDocument({ passage, start, end }: Excerpt): Span {
  return { start: passage.start + start, end: passage.start + end };
}

/** Unique in a collection, which an id taken from a file need not be. */
export function passageKey({ document, start }: Passage): string {
  return `${start}:${document}`;
}

/** A passage as every model reads it. */
export function titled({ title, text }: { title: string; text: string }): string {
  return title ? `${title}\n${text}` : text;
}

export function evidenceText(evidence: Evidence): string {
  return byPassage(evidence)
    .map(({ passage, text }) => titled({ title: passage.title, text }))
    .join("\n");
}

/** Where to look a passage up. */
export function placeOf({ document, page }: Pick<Passage, "document" | "page">): string {
  return page ? `${document}, page ${page}` : document;
}

/** The last part of a passage's title, which names its own section. */
export function headingOf(title: string): string {
  return title.replace(/^.*› /, "");
}
