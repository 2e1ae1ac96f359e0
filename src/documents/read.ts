import type { DocumentText } from "../core/documents.ts";
import { GainfulError, messageOf } from "../core/errors.ts";
import { extensionOf, FORMAT_NAMES, FORMATS, type Format, MOST_BYTES } from "./formats.ts";
import { splitPassages } from "./passages.ts";
import type { Reader, ReaderAssets } from "./reader.ts";

/** Each loads when it is first needed. */
const READERS: Record<Format, () => Promise<{ read: Reader }>> = {
  pdf: () => import("./pdf.ts"),
  markdown: () => import("./markdown.ts"),
  text: () => import("./plain-text.ts"),
  beir: () => import("./beir.ts"),
};

/** Reads a file by its extension. A failure's message gives the cause, to be shown beside the file's name. */
export async function readDocument(name: string, content: Blob, assets: ReaderAssets): Promise<DocumentText> {
  const extension = extensionOf(name);
  const format = FORMATS.get(extension);
  if (!format) {
    const kind = extension ? `.${extension} files` : "Files with no extension";
    throw new GainfulError("unreadable", `${kind} are not supported. Gainful reads ${FORMAT_NAMES}.`);
  }
  if (content.size > MOST_BYTES) {
    throw new GainfulError("limit", `It is over the limit of ${MOST_BYTES / 1e6} MB a file. Split it into parts.`);
  }
  if (content.size === 0) throw new GainfulError("empty", "It is empty.");
  try {
    const reading = await (await READERS[format]()).read(new Uint8Array(await content.arrayBuffer()), assets);
    const { text, blocks, warnings = [] } = reading;
    if (!text) throw new GainfulError("empty", "It holds no text.");
    const title = reading.title ?? name.slice(name.lastIndexOf("/") + 1, -extension.length - 1).replaceAll("_", " ");
    return { title, text, blocks, warnings, passages: reading.passages ?? splitPassages(title, text, blocks) };
  } catch (cause) {
    if (cause instanceof GainfulError) throw cause;
    throw new GainfulError("unreadable", `It could not be read (${messageOf(cause)}).`, cause);
  }
}
