import { GainfulError, messageOf } from "../core/errors.ts";
import { packMarks } from "../core/marks.ts";
import type { PageChoice, Reading } from "../core/reading.ts";
import { checkFile, extensionOf, type Format } from "./formats.ts";
import { splitPassages } from "./passages.ts";
import type { Drawer, Job, Reader } from "./reader.ts";
import { turnedUpright } from "./turn.ts";

/** Sharp on a high-density screen. */
const VIEWING_PIXELS = 3e6;

/** Each loads when it is first needed. */
const READERS: Record<Exclude<Format, "zip">, () => Promise<{ read: Reader; draw?: Drawer }>> = {
  pdf: () => import("./pdf/pdf.ts"),
  word: () => import("./office/word.ts"),
  slides: () => import("./office/slides.ts"),
  workbook: () => import("./office/workbook.ts"),
  delimited: () => import("./delimited.ts"),
  html: () => import("./web/page.ts"),
  epub: () => import("./web/epub.ts"),
  markdown: () => import("./markdown.ts"),
  text: () => import("./plain-text.ts"),
  json: () => import("./json.ts"),
  jsonLines: () => import("./json.ts").then(({ readLines }) => ({ read: readLines })),
  image: () => import("./ocr/image.ts"),
};

async function opened<Result>(
  name: string,
  content: Blob,
  use: (reader: { read: Reader; draw?: Drawer }, bytes: Uint8Array<ArrayBuffer>) => Promise<Result>,
): Promise<Result> {
  const format = checkFile(name, content.size);
  if (format === "zip") throw new GainfulError("unreadable", "It is an archive of files. Add it, or unpack it first.");
  try {
    return await use(await READERS[format](), new Uint8Array(await content.arrayBuffer()));
  } catch (cause) {
    if (cause instanceof GainfulError) throw cause;
    throw new GainfulError("unreadable", `It could not be read (${messageOf(cause)}).`, cause);
  }
}

/** Reads a file by its extension. A failure's message gives the cause, to be shown beside the file's name. */
export function readDocument(name: string, content: Blob, job: Job): Promise<Reading> {
  return opened(name, content, async ({ read }, bytes) => {
    const { text, blocks, marks, pages, warnings = [], ...given } = await read(bytes, job);
    if (!text) throw new GainfulError("empty", "It holds no text.");
    const stem = name.slice(name.lastIndexOf("/") + 1, -extensionOf(name).length - 1);
    const title = given.title ?? stem.replaceAll("_", " ");
    const passages = given.passages ?? splitPassages(title, text, blocks);
    return { title, text, blocks, warnings, passages, ...(pages && { layout: { pages, marks: packMarks(marks) } }) };
  });
}

export function drawPage(name: string, content: Blob, { page, turns }: PageChoice, job: Job): Promise<Blob> {
  return opened(name, content, async ({ draw }, bytes) => {
    if (!draw) throw new GainfulError("usage", "Only PDFs and images have pages to draw.");
    const picture = await draw(bytes, page, VIEWING_PIXELS, job);
    return turnedUpright(await job.platform.painter(), picture, turns).convertToBlob();
  });
}
