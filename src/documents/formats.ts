import type { Reader } from "./reader.ts";

export const MOST_BYTES = 200e6;
export const FORMAT_NAMES = "PDF, Markdown, text and BEIR JSON Lines";

const markdown = () => import("./markdown.ts");
const plainText = () => import("./plain-text.ts");
const beir = () => import("./beir.ts");

/** Readers by extension. Each loads when it is first needed. */
export const READERS = new Map<string, () => Promise<{ read: Reader }>>([
  ["pdf", () => import("./pdf.ts")],
  ["md", markdown],
  ["markdown", markdown],
  ["txt", plainText],
  ["text", plainText],
  ["jsonl", beir],
  ["ndjson", beir],
]);

export function extensionOf(name: string): string {
  return /\.([^./]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}
