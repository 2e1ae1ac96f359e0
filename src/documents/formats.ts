import { GainfulError } from "../core/errors.ts";
import { checkLimit } from "./limits.ts";

const EXTENSIONS = {
  pdf: "pdf",
  word: "docx docm dotx",
  slides: "pptx pptm ppsx",
  workbook: "xlsx xlsm",
  delimited: "csv tsv",
  html: "html htm xhtml",
  epub: "epub",
  markdown: "md markdown",
  text: "txt text log rst",
  json: "json",
  jsonLines: "jsonl ndjson",
  image: "png jpg jpeg webp bmp gif tif tiff",
  zip: "zip",
};
export type Format = keyof typeof EXTENSIONS;

export const FORMAT_NAMES =
  "PDF, Word, PowerPoint, Excel, CSV, HTML, EPUB, Markdown, text, JSON, images and zip archives";

/** Formats by extension. */
export const FORMATS = new Map(
  Object.entries(EXTENSIONS).flatMap(([format, names]) => names.split(" ").map((name) => [name, format as Format])),
);

const SAVE_AS = new Map([
  ...["doc", "odt", "rtf", "pages"].map((name) => [name, "DOCX"] as const),
  ...["xls", "xlsb", "ods", "numbers"].map((name) => [name, "XLSX"] as const),
  ...["ppt", "odp", "key"].map((name) => [name, "PPTX"] as const),
  ...["heic", "heif"].map((name) => [name, "JPEG"] as const),
  ...["7z", "rar", "tar", "gz", "tgz"].map((name) => [name, "zip"] as const),
]);

export function extensionOf(name: string): string {
  return /\.([^./]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}

function formatOf(name: string): Format {
  const extension = extensionOf(name);
  const format = FORMATS.get(extension);
  if (format) return format;
  const kind = extension ? `.${extension} files` : "Files with no extension";
  const remedy = SAVE_AS.has(extension) ? `Save it as ${SAVE_AS.get(extension)}.` : `Gainful reads ${FORMAT_NAMES}.`;
  throw new GainfulError("unreadable", `${kind} are not supported. ${remedy}`);
}

/** Refuses a file by its name and size alone. */
export function checkFile(name: string, size: number): Format {
  const format = formatOf(name);
  checkLimit(format === "zip" ? "archiveUnpacked" : "bytes", size);
  if (size === 0) throw new GainfulError("empty", "It is empty.");
  return format;
}

/** Hidden files, and what systems and Office leave in a folder. */
export function isClutter(path: string): boolean {
  return /(?:^|\/)(?:\.(?!\.?\/)|~\$|__MACOSX\/|(?:thumbs\.db|desktop\.ini)$)/i.test(path);
}
