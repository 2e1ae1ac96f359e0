import type { DocumentText } from "./documents.ts";
import type { Task } from "./task.ts";

export interface InputFile {
  name: string;
  content: Blob;
  /** Where the file lives, such as its absolute path. A new file from the same place replaces the old one. */
  origin?: string;
  /** Where no origin is known: it replaces a document of its name that has half of its wording or more. */
  revises?: boolean;
  /** For a PDF or a zip archive that needs one. It is not stored. */
  password?: string;
}

export interface Reading extends DocumentText {
  /** For a PDF or an image: how many pages it has, and where its text stands on them (`core/marks.ts`). */
  layout?: { pages: number; marks: Int32Array };
}

export interface ReadOptions {
  password?: string;
  /** By page, what an interrupted reading of the same file reported as `scan`. */
  scans?: Map<number, unknown>;
}

export interface ReadProgress {
  stage: "text" | "ocr";
  /** Pages. */
  done: number;
  total: number;
  scan?: [page: number, result: unknown];
}

/** A page, and the clockwise quarter turns of its writing, which are undone. */
export interface PageChoice {
  page: number;
  turns: number;
}

/** Turns files into text and pictures. */
export interface Readers {
  /** Changes when a file of this name might read differently, as when a language is added. */
  fingerprint(name: string): Promise<string>;
  read(name: string, content: Blob, options?: ReadOptions, task?: Task<ReadProgress>): Promise<Reading>;
  /** A picture of one page of a PDF or an image. */
  draw(name: string, content: Blob, page: PageChoice, password?: string): Promise<Blob>;
  /** The file itself, or the files of a zip archive. One that cannot be unpacked comes with its error. */
  unpack(file: InputFile): AsyncIterable<InputFile | { name: string; error: unknown }>;
}
