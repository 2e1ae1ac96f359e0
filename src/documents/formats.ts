export type Format = "pdf" | "markdown" | "text" | "beir";

export const MOST_BYTES = 200e6;
export const FORMAT_NAMES = "PDF, Markdown, text and BEIR JSON Lines";

/** Formats by extension. */
export const FORMATS = new Map<string, Format>([
  ["pdf", "pdf"],
  ["md", "markdown"],
  ["markdown", "markdown"],
  ["txt", "text"],
  ["text", "text"],
  ["jsonl", "beir"],
  ["ndjson", "beir"],
]);

export function extensionOf(name: string): string {
  return /\.([^./]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}
