import { imageSize } from "image-size";
import UTIF from "utif2";
import { GainfulError, messageOf } from "../../core/errors.ts";
import { at } from "../../core/lists.ts";
import { checkLimit } from "../limits.ts";
import { compose } from "../pdf/compose.ts";
import { reportOnPages } from "../pdf/unread.ts";
import type { Drawer, Job, Painter, Reader } from "../reader.ts";
import { scanPages } from "./scan-pages.ts";

/** Enlarging helps OCR with a screenshot's small type, up to this factor. */
const MOST_ENLARGED = 2.5;

type Frame = (painter: Painter) => Promise<ImageBitmap | OffscreenCanvas>;

/** A TIFF may hold many pages, and browsers do not decode it. */
function tiffFrames(bytes: Uint8Array<ArrayBuffer>): Frame[] {
  const pages = UTIF.decode(bytes.buffer).filter(({ t256 }) => t256);
  checkLimit("pages", pages.length);
  return pages.map((stored) => async (painter) => {
    checkLimit("pixels", Number(stored.t256) * Number(stored.t257));
    const page = { ...stored };
    UTIF.decodeImage(bytes.buffer, page);
    const canvas = painter.canvas(page.width, page.height);
    const context = canvas.getContext("2d")!;
    const pixels = context.createImageData(page.width, page.height);
    pixels.data.set(UTIF.toRGBA8(page));
    context.putImageData(pixels, 0, 0);
    return canvas;
  });
}

function framesOf(bytes: Uint8Array<ArrayBuffer>): Frame[] {
  try {
    const { type, width, height } = imageSize(bytes);
    checkLimit("pixels", width * height);
    return type === "tiff" ? tiffFrames(bytes) : [(painter) => painter.picture(bytes)];
  } catch (cause) {
    if (cause instanceof GainfulError) throw cause;
    throw new GainfulError("unreadable", `It is damaged, or not an image (${messageOf(cause)}).`, cause);
  }
}

async function drawFrame(frame: Frame, pixels: number, { platform }: Job): Promise<OffscreenCanvas> {
  const painter = await platform.painter();
  const picture = await frame(painter);
  const scale = Math.min(MOST_ENLARGED, Math.sqrt(pixels / (picture.width * picture.height)));
  const canvas = painter.canvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
  const context = canvas.getContext("2d")!;
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/** Photographs, scans and screenshots, by OCR. */
export const read: Reader = async (bytes, job) => {
  const frames = framesOf(bytes);
  const numbers = frames.map((_, i) => i + 1);
  const scans = await scanPages(numbers, (page, pixels) => drawFrame(at(frames, page - 1), pixels, job), job);
  const content = compose(numbers.map((page) => ({ lines: scans.get(page)!.lines, entries: [] })));
  return { ...content, warnings: reportOnPages(content, scans) };
};

export const draw: Drawer = (bytes, page, pixels, job) => drawFrame(at(framesOf(bytes), page - 1), pixels, job);
