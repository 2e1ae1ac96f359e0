import type { WorkerOptions } from "tesseract.js";
import type { DocumentText } from "../core/documents.ts";
import type { Mark } from "../core/marks.ts";
import type { ReadOptions, ReadProgress } from "../core/reading.ts";
import type { Task } from "../core/task.ts";

/** What a reader gives. Without `passages` the text is split into them, and without `title` the file's name serves. */
export type Content = Pick<DocumentText, "text" | "blocks"> & Partial<DocumentText> & { marks: Mark[]; pages?: number };

export type PdfFolder = "cmaps" | "standard_fonts" | "wasm";

export interface Painter {
  canvas(width: number, height: number): OffscreenCanvas;
  /** Decodes an image file, upright as its camera recorded. */
  picture(bytes: Uint8Array<ArrayBuffer>): Promise<ImageBitmap>;
}

/** What readers need that differs between a browser and Node. */
export interface Platform {
  /** One of the files that pdf.js loads at run time. */
  pdfFile(folder: PdfFolder, name: string): Promise<Uint8Array>;
  painter(): Promise<Painter>;
  /** Where Tesseract and its English data are, how many may run at once, and the data of added languages. */
  ocr(): Promise<{ paths: Partial<WorkerOptions>; workers: number; languages: Map<string, Blob> }>;
}

export interface Job extends ReadOptions {
  platform: Platform;
  task: Task<ReadProgress>;
}

export type Reader = (bytes: Uint8Array<ArrayBuffer>, job: Job) => Content | Promise<Content>;

/** Draws one page of a file, about `pixels` large. */
export type Drawer = (
  bytes: Uint8Array<ArrayBuffer>,
  page: number,
  pixels: number,
  job: Job,
) => Promise<OffscreenCanvas>;
