import { decode } from "./decode.ts";
import { LIST_MARK } from "./line-ends.ts";
import type { Reader } from "./reader.ts";
import { TextBuilder } from "./text-builder.ts";

/** Editors wrap between these lengths, so any other line was ended on purpose. */
const [SHORTEST_WRAP, LONGEST_WRAP] = [50, 132];

function unwrap(paragraph: string): string {
  const lines = paragraph.split("\n").map((line) => line.trim());
  const runsOn = (line: string, next = "") =>
    line.length >= SHORTEST_WRAP && line.length <= LONGEST_WRAP && !LIST_MARK.test(next);
  return lines.map((line, i) => line + (runsOn(line, lines[i + 1]) ? " " : "\n")).join("");
}

export const read: Reader = (bytes) => {
  const builder = new TextBuilder();
  for (const paragraph of decode(bytes).split(/\n\s*\n/)) builder.add(unwrap(paragraph), { kind: "paragraph" });
  return builder;
};
