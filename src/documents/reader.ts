import type { DocumentText } from "../core/documents.ts";

/** What a reader gives. Without `passages` the text is split into them, and without `title` the file's name serves. */
export type Reading = Pick<DocumentText, "text" | "blocks"> & Partial<DocumentText>;

/** Files that a reader loads at run time, from wherever the platform keeps them. */
export interface ReaderAssets {
  /** One of pdf.js's packed character maps, by file name. */
  characterMap(name: string): Promise<Uint8Array>;
}

export type Reader = (bytes: Uint8Array, assets: ReaderAssets) => Reading | Promise<Reading>;
