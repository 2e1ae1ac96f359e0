/** Times reading: each format at one and ten times a usual size, and a long PDF beside bare pdf.js. `tsx bench/reading-speed.ts PDF` */
import { readFile } from "node:fs/promises";
import { seeded } from "../src/core/random.ts";
import { nodeReaders } from "../src/node/readers.ts";
import {
  makeDocx,
  makeEpub,
  makePptx,
  makeScan,
  makeXlsx,
  paragraph,
  withScans,
  wordTable,
} from "../test/file-makers.ts";
import { makePdf } from "../test/pdf-maker.ts";
import { dataFolder } from "./sets.ts";

const ROUNDS = 3;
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

/** The best of a few rounds for each job, taken in turn, in milliseconds. */
async function fastest(...jobs: (() => Promise<unknown>)[]): Promise<[number, number]> {
  const best = jobs.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, job] of jobs.entries()) {
      const started = performance.now();
      await job();
      best[i] = Math.min(best[i]!, Math.round(performance.now() - started));
    }
  }
  return best as [number, number];
}

const reading = (name: string, content: BlobPart) => () => nodeReaders.read(name, new Blob([content]));
for (const [name, [size, unit, make]] of Object.entries(FILES)) {
  const [small, large] = await fastest(reading(name, await make(size)), reading(name, await make(10 * size)));
  console.log(`${name}, ${size} ${unit}: ${small} ms, and ${large} ms at ten times (${(large / small).toFixed(1)}x)`);
}

const bytes = await readFile(dataFolder(process.argv[2]));
const { getDocument } = await import("pdfjs-dist/legacy/build/pdf.mjs");
const [ours, bare] = await fastest(reading("long.pdf", bytes), async () => {
  const task = getDocument({ data: copied(bytes), verbosity: 0 });
  const pdf = await task.promise;
  for (let page = 1; page <= pdf.numPages; page++) await (await pdf.getPage(page)).getTextContent();
  await task.destroy();
});
console.log(`The long PDF: ${ours} ms, and ${bare} ms for bare pdf.js (${(ours / bare).toFixed(2)}x)`);
