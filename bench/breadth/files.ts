import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { writeOutput } from "../../src/cli/files.ts";
import { seeded } from "../../src/core/random.ts";
import {
  makeDocx,
  makeEpub,
  makePptx,
  makeScan,
  makeXlsx,
  paragraph,
  withScans,
  wordTable,
} from "../../test/file-makers.ts";
import { makePdf } from "../../test/pdf-maker.ts";
import { WORK } from "../sets.ts";

const WORDS = "the keeper lights a lamp at dusk while boats come home with oil and mail from north pier".split(" ");
const random = seeded(0);
const times = <Item>(count: number, make: (i: number) => Item) => Array.from({ length: count }, (_, i) => make(i));
const words = (count: number) => times(count, () => WORDS[Math.floor(random() * WORDS.length)]).join(" ");
const prose = () => times(4, () => `The ${words(14)}.`).join(" ");
const HEADER = ["Code", "Part", "Hours", "Note"];
const rows = (count: number) => [HEADER, ...times(count, (i) => [`E-${i}`, words(2), String(i % 97), words(6)])];
const records = (count: number) =>
  rows(count).map((row) => Object.fromEntries(row.map((cell, i) => [HEADER[i], cell])));
const html = (count: number) => times(count, (i) => `<h2>Part ${i}</h2><p>${prose()}</p><p>${prose()}</p>`).join("");
const copied = (bytes: Uint8Array) => new Uint8Array(bytes);

/** For each file, its usual size, the unit of that, and how to make it. */
const FILES: Record<string, [number, string, (size: number) => BlobPart | Promise<BlobPart>]> = {
  "a.pdf": [40, "pages", (size) => makePdf(times(size, () => times(6, prose).join("\n\n"))).then(copied)],
  "scan.pdf": [
    2,
    "pages",
    async (size) =>
      copied(
        await (
          await withScans(
            undefined,
            times(size, () => makeScan(times(8, () => words(12)))),
          )
        ).save(),
      ),
  ],
  "a.docx": [
    500,
    "paragraphs and rows",
    (size) => makeDocx(times(size, () => paragraph(prose())).join("") + wordTable(rows(size))),
  ],
  "a.pptx": [40, "slides", (size) => makePptx(times(size, () => ({ title: words(3), text: prose(), notes: prose() })))],
  "a.xlsx": [5000, "rows", (size) => makeXlsx("Faults", rows(size))],
  "a.csv": [5000, "rows", (size) => rows(size).join("\n")],
  "a.html": [200, "sections", html],
  "a.epub": [
    20,
    "chapters",
    (size) =>
      makeEpub(
        "Tides",
        times(size, () => html(25)),
      ),
  ],
  "a.md": [500, "sections", (size) => times(size, (i) => `## Part ${i}\n\n${prose()}`).join("\n\n")],
  "a.txt": [1000, "paragraphs", (size) => times(size, prose).join("\n\n")],
  "a.json": [5000, "records", (size) => JSON.stringify(records(size))],
  "a.jsonl": [
    5000,
    "records",
    (size) =>
      records(size)
        .map((record) => JSON.stringify(record))
        .join("\n"),
  ],
};

/** A made-up file of each format at a usual size and at ten times that. They are kept between runs. */
export async function madeFiles(): Promise<{ label: string; paths: string[] }[]> {
  const folder = join(WORK, "breadth", "files");
  await mkdir(folder, { recursive: true });
  const made = [];
  for (const [name, [usual, unit, make]] of Object.entries(FILES)) {
    const pathOf = (size: number) => join(folder, `${size}-${name}`);
    const sizes = [usual, 10 * usual];
    for (const size of sizes) if (!existsSync(pathOf(size))) await writeOutput(pathOf(size), await make(size));
    made.push({ label: `${name}, ${usual} ${unit}`, paths: sizes.map(pathOf) });
  }
  return made;
}
