import english from "@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz?url";
import workerPath from "tesseract.js/dist/worker.min.js?url";
import relaxedCore from "tesseract.js-core/tesseract-core-relaxedsimd-lstm.wasm.js?url";
import core from "tesseract.js-core/tesseract-core-simd-lstm.wasm.js?url";
import { relaxedSimd } from "wasm-feature-detect";
import { serve } from "../src/browser/bridge.ts";
import { ENCODER_WORKERS } from "../src/browser/threads.ts";
import type { PageChoice, ReadOptions, ReadProgress } from "../src/core/reading.ts";
import type { Task } from "../src/core/task.ts";
import { addedLanguages } from "../src/documents/ocr/languages.ts";
import { drawPage, readDocument } from "../src/documents/read.ts";
import type { Platform } from "../src/documents/reader.ts";
import { browserFiles } from "../src/storage/browser-files.ts";

const pdfFiles = import.meta.glob<string>(
  ["/node_modules/pdfjs-dist/{cmaps,standard_fonts,wasm}/*.{bcmap,pfb,ttf,wasm}", "!**/quickjs*"],
  { query: "?url", import: "default", eager: true, exhaustive: true },
);

const platform: Platform = {
  async pdfFile(folder, name) {
    const url = pdfFiles[`/node_modules/pdfjs-dist/${folder}/${name}`];
    const response = url ? await fetch(url) : undefined;
    if (!response?.ok) throw new Error("the site does not have it");
    return new Uint8Array(await response.arrayBuffer());
  },
  painter: async () => ({
    canvas: (width, height) => new OffscreenCanvas(width, height),
    picture: (bytes) => createImageBitmap(new Blob([bytes])),
  }),
  ocr: async () => ({
    // Left to itself, tesseract.js fetches these from a CDN. It adds a file name to `langPath`, which "#" hides.
    paths: {
      workerPath,
      workerBlobURL: false,
      corePath: (await relaxedSimd()) ? relaxedCore : core,
      langPath: `${english}#`,
    },
    workers: ENCODER_WORKERS,
    languages: await addedLanguages(browserFiles),
  }),
};

const reader = {
  read: (name: string, content: Blob, options: ReadOptions, task: Task<ReadProgress>) =>
    readDocument(name, content, { ...options, platform, task }),
  draw: (name: string, content: Blob, page: PageChoice, password?: string) =>
    drawPage(name, content, page, { platform, password, task: {} }),
};
export type Reader = typeof reader;

serve(reader);
