// Loading pdf.js's worker module here makes pdf.js run it in this thread, with no second worker to fetch.
import "pdfjs-dist/legacy/build/pdf.worker.mjs";
import { getDocument, type PDFPageProxy, VerbosityLevel } from "pdfjs-dist/legacy/build/pdf.mjs";
import * as v from "valibot";
import { GainfulError, messageOf } from "../core/errors.ts";
import { type Line, linesOf } from "./pdf-lines.ts";
import type { ReaderAssets } from "./reader.ts";

export const MOST_PAGES = 5000;

export interface Page {
  lines: Line[];
  /** What was typed into the page's form, as "name: value". */
  fields: string[];
}

// pdf.js 6 needs this, and Node 20 lacks it.
if (!("withResolvers" in Promise)) {
  Object.assign(Promise, {
    withResolvers() {
      const settlers = {};
      const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
      return { promise, ...settlers };
    },
  });
}

const FilledField = v.object({
  fieldType: v.literal("Tx"),
  fieldName: v.string(),
  alternativeText: v.optional(v.string()),
  fieldValue: v.pipe(v.string(), v.regex(/\S/)),
});

async function readPage(page: PDFPageProxy): Promise<Page> {
  const { items } = await page.getTextContent();
  const annotations: unknown[] = await page.getAnnotations();
  page.cleanup();
  const pieces = items.filter((item) => "str" in item);
  const fields = annotations
    .filter((annotation) => v.is(FilledField, annotation))
    .map((field) => `${field.alternativeText || field.fieldName}: ${field.fieldValue.replace(/\s+/g, " ")}`);
  return { lines: linesOf(pieces, page.getViewport({ scale: 1 })), fields };
}

function refusal(cause: unknown): never {
  const message =
    cause instanceof Error && cause.name === "PasswordException"
      ? "It is protected by a password. Save a copy without one."
      : `It is damaged, or not a PDF (${messageOf(cause).replace(/\.$/, "")}). Download or export it again.`;
  throw new GainfulError("unreadable", message, cause);
}

/** Every page of a PDF. A page too damaged to read is `undefined`, so that the rest are kept. */
export async function readPages(data: Uint8Array, assets: ReaderAssets): Promise<(Page | undefined)[]> {
  // pdf.js carries on without a map that fails to load, and would lose that font's text in silence.
  let missingMap: GainfulError | undefined;
  class BinaryDataFactory {
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
      if (kind !== "cMapUrl") throw new Error(`${filename} is needed only for drawing`);
      try {
        // A copy, because pdf.js may detach what it is given.
        return new Uint8Array(await assets.characterMap(filename));
      } catch (cause) {
        const message = `It needs the character map ${filename}, which could not be loaded (${messageOf(cause)}).`;
        missingMap = new GainfulError("download", message, cause);
        throw missingMap;
      }
    }
  }
  const task = getDocument({
    data,
    BinaryDataFactory,
    verbosity: VerbosityLevel.ERRORS,
    // The browser's defaults differ from Node's, and would start a worker for drawing.
    disableFontFace: true,
    isOffscreenCanvasSupported: false,
  });
  try {
    const pdf = await task.promise.catch(refusal);
    if (pdf.numPages > MOST_PAGES) {
      throw new GainfulError("limit", `It has ${pdf.numPages} pages, over the limit of ${MOST_PAGES}. Split it up.`);
    }
    const pages: (Page | undefined)[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = pdf.getPage(number).then(readPage);
      pages.push(await page.catch(() => undefined));
      if (missingMap) throw missingMap;
    }
    return pages;
  } finally {
    await task.destroy();
  }
}
