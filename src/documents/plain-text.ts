import { decode } from "./decode.ts";
import type { Reader } from "./reader.ts";
import { TextBuilder } from "./text-builder.ts";

/** Editors wrap no narrower than this, so a shorter line was ended on purpose. */
const WRAPPED_LENGTH = 50;
const LIST_MARK = /^(?:[-*•]|\d+[.)])\s/;

function unwrap(paragraph: string): string {
  const lines = paragraph.split("\n").map((line) => line.trim());
  const runsOn = (line: string, next = "") => line.length >= WRAPPED_LENGTH && !LIST_MARK.test(next);
  return lines.map((line, i) => line + (runsOn(line, lines[i + 1]) ? " " : "\n")).join("");
}

export const read: Reader = (bytes) => {
  const builder = new TextBuilder();
  for (const paragraph of decode(bytes).split(/\n\s*\n/)) builder.add(unwrap(paragraph), { kind: "paragraph" });
  return { text: builder.text, blocks: builder.blocks };
};
