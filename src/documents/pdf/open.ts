// Loading pdf.js's worker module here makes pdf.js run it in this thread, with no second worker to fetch.
import "pdfjs-dist/legacy/build/pdf.worker.mjs";
import { getDocument, type PDFDocumentProxy, type PDFPageProxy, VerbosityLevel } from "pdfjs-dist/legacy/build/pdf.mjs";
import { GainfulError, messageOf } from "../../core/errors.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import type { Job, Painter, PdfFolder } from "../reader.ts";

const FOLDERS: Record<string, PdfFolder> = { cMapUrl: "cmaps", standardFontDataUrl: "standard_fonts", wasmUrl: "wasm" };

function refusal(cause: unknown, password?: string): never {
  if (cause instanceof Error && cause.name === "PasswordException") {
    throw new GainfulError("password", password ? "The password is wrong." : "It is protected by a password.", cause);
  }
  const detail = messageOf(cause).replace(/\.$/, "");
  throw new GainfulError("unreadable", `It is damaged, or not a PDF (${detail}). Download or export it again.`, cause);
}

export interface OpenPdf {
  pdf: PDFDocumentProxy;
  /** A page on white, about `pixels` large. */
  draw(page: PDFPageProxy, pixels: number): Promise<OffscreenCanvas>;
}

/** pdf.js's own factories need a DOM, which a worker lacks. */
function factories(painter: () => Painter) {
  type Surface = { canvas: OffscreenCanvas };
  const none = () => "none";
  return {
    CanvasFactory: class {
      create(width: number, height: number) {
        const canvas = painter().canvas(width, height);
        return { canvas, context: canvas.getContext("2d", { willReadFrequently: true }) };
      }
      getNoAlphaContext = (canvas: OffscreenCanvas) => canvas.getContext("2d", { willReadFrequently: true });
      reset = ({ canvas }: Surface, width: number, height: number) => Object.assign(canvas, { width, height });
      destroy = (surface: Surface) => this.reset(surface, 1, 1);
    },
    FilterFactory: function noFilters() {
      return new Proxy({}, { get: () => none });
    },
  };
}

export async function withPdf<Result>(
  data: Uint8Array,
  { platform, password }: Job,
  use: (opened: OpenPdf) => Promise<Result>,
): Promise<Result> {
  // pdf.js carries on without a file that fails to load, and would lose that text or picture in silence.
  let missing: GainfulError | undefined;
  class BinaryDataFactory {
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
      try {
        // A copy, because pdf.js may detach what it is given.
        return new Uint8Array(await platform.pdfFile(FOLDERS[kind]!, filename));
      } catch (cause) {
        missing = new GainfulError(
          "download",
          `It needs ${filename}, which could not be loaded (${messageOf(cause)}).`,
          cause,
        );
        throw missing;
      }
    }
  }
  let painter: Painter;
  const task = getDocument({
    data,
    password,
    BinaryDataFactory,
    // Left to itself, pdf.js may fetch those files and pass the factory over.
    useWorkerFetch: false,
    ...factories(() => painter),
    verbosity: VerbosityLevel.ERRORS,
    maxImageSize: LIMITS.pixels.most,
    // Glyphs are drawn as paths, and from the same fonts everywhere.
    disableFontFace: true,
    useSystemFonts: false,
    isOffscreenCanvasSupported: false,
  });
  const draw: OpenPdf["draw"] = async (page, pixels) => {
    painter = await platform.painter();
    const { width, height } = page.getViewport({ scale: 1 });
    const viewport = page.getViewport({ scale: Math.sqrt(pixels / (width * height)) });
    const canvas = painter.canvas(Math.ceil(viewport.width), Math.ceil(viewport.height));
    await page.render({ canvas: canvas as unknown as HTMLCanvasElement, viewport }).promise;
    page.cleanup();
    return canvas;
  };
  try {
    const pdf = await task.promise.catch((cause) => refusal(cause, password));
    checkLimit("pages", pdf.numPages);
    const result = await use({ pdf, draw });
    if (missing) throw missing;
    return result;
  } catch (error) {
    throw missing ?? error;
  } finally {
    await task.destroy();
  }
}
