import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { marksOf } from "../src/core/marks.ts";
import { addedLanguages, addLanguage, languageCodes, removeLanguage } from "../src/documents/ocr/languages.ts";
import { open } from "../src/node/open.ts";
import { nodePlatform } from "../src/node/readers.ts";
import { diskFiles } from "../src/storage/disk-files.ts";
import { makeScan, withScans } from "./file-makers.ts";
import { scratch } from "./fixtures.ts";
import { column, drawPdf } from "./pdf-maker.ts";
import { failure, read } from "./reading.ts";

const LINES = [
  "The keeper climbs the tower at dusk and lights the lamp",
  "by hand before the evening boats come home.",
];
const TEXT = LINES.join(" ");

test.each([
  [0, { left: 100, top: 178 }],
  [1, { right: 1022, top: 100 }],
  [2, { right: 1100, bottom: 1022 }],
  [3, { left: 178, bottom: 1100 }],
])("a picture turned %i quarters is read, and its words are placed where they stand", async (turns, corner) => {
  const { text, layout } = await read("a.PNG", makeScan(LINES, turns));
  expect(text).toBe(TEXT);
  const [{ box }] = marksOf(layout.marks, { start: 0, end: 3 });
  for (const [side, pixels] of Object.entries(corner)) expect(Math.abs(1200 * box[side] - pixels)).toBeLessThan(8);
  expect(1200 * (turns % 2 ? box.bottom - box.top : box.right - box.left)).toBeLessThan(70);
});

test("OCR is decided page by page, sees through a stamp, and what was not read is listed", async () => {
  const pdf = await withScans(await drawPdf([column(["Typed cover."])]), [makeScan(LINES), makeScan([])]);
  await withScans(pdf, [makeScan(LINES)], 0.4);
  for (const page of [1, 3]) pdf.getPage(page).drawText(`Exhibit ${page}A`, { x: 60, y: 580, size: 11 });
  const { text, blocks, warnings } = await read("a.pdf", await pdf.save());
  const on = (page) => blocks.filter((block) => block.page === page).map(({ start, end }) => text.slice(start, end));
  expect([1, 2, 3, 4].map(on)).toEqual([["Typed cover."], ["Exhibit 1A", TEXT], [], ["Exhibit 3A"]]);
  expect(warnings).toEqual([expect.stringMatching(/no text: 3\.$/), expect.stringMatching(/figure.*: 4\.$/)]);
});

test("a page that was scanned sideways is drawn upright, with its highlight on its words", async () => {
  const engine = await open({ store: scratch() });
  await engine.add([{ name: "a.png", content: new Blob([makeScan(LINES, 3)]) }]);
  const drawn = await read("b.png", await engine.draw("a.png", 1));
  const [{ box }] = marksOf(drawn.layout.marks, { start: 0, end: 3 });
  expect(engine.view("a.png", [{ start: 0, end: 3 }]).boxes).toMatchObject([
    { turns: 0, left: expect.closeTo(box.left, 2), top: expect.closeTo(box.top, 2) },
  ]);
  expect(box.turns).toBe(0);
});

test("a picture without words is never ready", async () => {
  await expect(read("a.png", makeScan([]))).rejects.toMatchObject(failure("empty", /OCR found no text/));
});

test("an import that was stopped keeps the pages that it had recognised, until it ends", async () => {
  const pdf = await withScans(
    undefined,
    Array.from({ length: 8 }, (_, i) => makeScan([`Berth ${i + 1} ${LINES[1]}`])),
  );
  const [file, store, stopping] = [
    { name: "a.pdf", content: new Blob([await pdf.save()]) },
    scratch(),
    new AbortController(),
  ];
  const stopped = (await open({ store })).add([file], {
    signal: stopping.signal,
    onPages: ({ done }) => done && stopping.abort(),
  });
  await expect(stopped).rejects.toThrow("Stopped");
  const [engine, seen] = [await open({ store }), []];
  expect(await engine.add([file], { onPages: ({ done }) => seen.push(done) })).toMatchObject([{ status: "added" }]);
  expect(seen[0]).toBeGreaterThan(0);
  expect(engine.collection.record("a.pdf").text.match(/Berth \d/g)).toHaveLength(8);
  expect(await engine.collection.store.keys("imports")).toEqual(["ledger"]);
});

test("a language is added from its file, loaded beside English, and removed", async () => {
  const files = diskFiles(scratch());
  const data = readFileSync("node_modules/@tesseract.js-data/deu/4.0.0_best_int/deu.traineddata.gz");
  await expect(addLanguage(files, "deu.traineddata", new Blob(["<html>"]))).rejects.toThrow("not a language");
  expect(await addLanguage(files, "deu.traineddata.gz", new Blob([data]))).toBe("deu");
  const languages = await addedLanguages(files);
  expect(languages.get("deu").size).toBe(gunzipSync(data).length);
  const platform = { ...nodePlatform, ocr: async () => ({ ...(await nodePlatform.ocr()), languages }) };
  expect((await read("a.png", makeScan(LINES), { platform })).text).toBe(TEXT);
  const german = "Die Fähre fährt über die Förde zur größten Insel.";
  expect((await read("b.png", makeScan([german]), { platform })).text).toBe(german);
  await removeLanguage(files, "deu");
  expect(await languageCodes(files)).toEqual([]);
});
