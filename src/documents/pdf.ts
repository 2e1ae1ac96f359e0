import { GainfulError } from "../core/errors.ts";
import { ranked } from "../core/lists.ts";
import { commonest } from "./commonest.ts";
import { layOut } from "./pdf-layout.ts";
import { runningLines } from "./pdf-margins.ts";
import { readPages } from "./pdf-pages.ts";
import type { Reader } from "./reader.ts";
import { TextBuilder } from "./text-builder.ts";

const DEEPEST_LEVEL = 6;

/** Ascending numbers as "2, 5–9". */
function ranges(numbers: number[]): string {
  const listed = new Set(numbers);
  const lasts = numbers.filter((number) => !listed.has(number + 1));
  const firsts = numbers.filter((number) => !listed.has(number - 1));
  return firsts.map((first, i) => (first === lasts[i] ? first : `${first}–${lasts[i]}`)).join(", ");
}

/** A PDF's text layer. Its stored title is too often a file name or "Untitled", so the first page's is taken. */
export const read: Reader = async (bytes, assets) => {
  const pages = await readPages(bytes, assets);
  const lines = pages.map((page) => page?.lines ?? []);
  const bodySize =
    commonest(
      lines.flat(),
      ({ size }) => size,
      ({ text }) => text.length,
    ) ?? 0;
  const { running, firsts } = runningLines(lines, bodySize);
  // A running line may be the only place that names the author or the edition, so it is kept once.
  const laidOut = layOut(
    lines.map((page) => page.filter((line) => !running.has(line) || firsts.has(line))),
    bodySize,
  );
  const sizes = ranked(new Set(laidOut.flat().flatMap(({ headingSize }) => headingSize ?? [])), (size) => size);

  const builder = new TextBuilder();
  const [blank, damaged]: [number[], number[]] = [[], []];
  for (const [i, content] of pages.entries()) {
    const page = i + 1;
    if (!content) damaged.push(page);
    else if (content.fields.length === 0 && content.lines.every((line) => running.has(line))) blank.push(page);
    for (const { text, headingSize } of laidOut[i] ?? []) {
      const level = headingSize && Math.min(sizes.indexOf(headingSize) + 1, DEEPEST_LEVEL);
      builder.add(text, level ? { kind: "heading", level, page } : { kind: "paragraph", page });
    }
    builder.add(content?.fields.join("\n") ?? "", { kind: "paragraph", page });
  }
  if (blank.length + damaged.length === pages.length) {
    throw damaged.length > 0
      ? new GainfulError("unreadable", "It is damaged: no page could be read. Download or export it again.")
      : new GainfulError("empty", "It has no text layer, so it may be a scan. Run it through OCR, then add it again.");
  }
  // pdf.js stops counting at a break in the list of pages.
  const onwards = pages.at(-1) ? "" : ", and any after that";
  const warnings = [
    ...(blank.length > 0 ? [`Pages with no text, which may be blank or scanned: ${ranges(blank)}.`] : []),
    ...(damaged.length > 0 ? [`Damaged pages were left out: ${ranges(damaged)}${onwards}.`] : []),
  ];
  const [top, ...rivals] = builder.blocks.filter(({ level }) => level === 1);
  const title = top?.page === 1 && rivals.length === 0 ? builder.text.slice(top.start, top.end) : undefined;
  return { text: builder.text, blocks: builder.blocks, title, warnings };
};
