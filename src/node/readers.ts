import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { Readers } from "../core/reading.ts";
import { lazy } from "../core/task.ts";
import { extensionOf } from "../documents/formats.ts";
import { addedLanguages, readersFingerprint } from "../documents/ocr/languages.ts";
import { drawPage, readDocument } from "../documents/read.ts";
import type { Painter, Platform } from "../documents/reader.ts";
import { unpack } from "../documents/unpack.ts";
import { modelFiles as files, packageFolder } from "./paths.ts";
import { overlookPdfRejections } from "./stray-rejections.ts";

const MOST_OCR_WORKERS = 6;

export const nodePlatform: Platform = {
  pdfFile: (folder, name) => readFile(join(packageFolder("pdfjs-dist"), folder, name)),
  painter: lazy(async () => {
    const { createCanvas, loadImage } = await import("@napi-rs/canvas");
    // These have the same methods as the browser's.
    return { canvas: createCanvas, picture: loadImage } as unknown as Painter;
  }),
  ocr: async () => ({
    paths: { langPath: join(packageFolder("@tesseract.js-data/eng"), "4.0.0_best_int") },
    workers: Math.min(availableParallelism(), MOST_OCR_WORKERS),
    languages: await addedLanguages(files),
  }),
};

function platformFor(name: string): Platform {
  if (extensionOf(name) === "pdf") overlookPdfRejections();
  return nodePlatform;
}

export const nodeReaders: Readers = {
  fingerprint: (name) => readersFingerprint(files, name),
  read: (name, content, options, task = {}) =>
    readDocument(name, content, { ...options, platform: platformFor(name), task }),
  draw: (name, content, page, password) =>
    drawPage(name, content, page, { platform: platformFor(name), password, task: {} }),
  unpack,
};
