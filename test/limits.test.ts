/** Input past each stated limit, and archives that are not what they say, on the real command. */
import { cpSync, readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { LIMITS } from "../src/documents/limits.ts";
import { open } from "../src/index.ts";
import { gainful } from "./faulty-command.ts";
import { forgeZip, makeDocx, makeScan, makeZip } from "./file-makers.ts";
import { scratch } from "./fixtures.ts";

const [MOST_SECONDS, MOST_MEGABYTES] = [20, 700];

async function manyPages() {
  const pdf = await PDFDocument.create();
  for (let i = 0; i <= LIMITS.pages.most; i++) pdf.addPage();
  return pdf.save();
}

function hugePicture() {
  const png = Buffer.from(makeScan([]));
  for (const side of [16, 20]) png.writeUInt32BE(13_000, side);
  return png;
}

/** A workbook of a few kilobytes whose cells all show one long text. */
function echoingWorkbook() {
  const link = (type, path) => `<Relationship Id="${path}" Type="x/${type}" Target="${path}"/>`;
  return makeZip({
    "xl/workbook.xml": '<workbook><sheets><sheet name="A" r:id="sheet.xml"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": `<Relationships>${link("worksheet", "sheet.xml")}${link("sharedStrings", "strings.xml")}</Relationships>`,
    "xl/strings.xml": `<sst><si><t>${"word ".repeat(6000)}</t></si></sst>`,
    "xl/sheet.xml": `<worksheet><sheetData>${'<row><c t="s"><v>0</v></c></row>'.repeat(20_000)}</sheetData></worksheet>`,
  });
}

const nested = (depth) => forgeZip([depth > 1 ? { path: "in.zip", content: nested(depth - 1) } : { path: "a.txt" }]);
const entries = (count, size) => Array.from({ length: count }, (_, i) => ({ path: `${i}.txt`, size }));

/** For each limit: a command, a file's name, and its content or its size. */
const PAST = {
  bytes: [
    ["add", "big.txt", 201e6],
    ["ask --questions", "big.jsonl", 3e9],
    ["languages --add-ocr", "deu.traineddata.gz", () => gzipSync(Buffer.alloc(1e9), { level: 1 })],
  ],
  characters: [["add", "echo.xlsx", echoingWorkbook]],
  pages: [["add", "long.pdf", manyPages]],
  pixels: [["add", "huge.png", hugePicture]],
  depth: [
    ["add", "deep.json", () => "[".repeat(1e6)],
    ["add", "deep.html", () => "<div>".repeat(1e6)],
    ["add", "deep.docx", () => makeDocx("<w:p>".repeat(1e6))],
  ],
  documentUnpacked: [["add", "fat.docx", () => forgeZip([{ path: "word/document.xml", size: 501e6 }])]],
  archiveUnpacked: [["add", "fat.zip", () => forgeZip(entries(11, 190e6))]],
  collectionUnpacked: ["import", "unpack"].map((command) => [command, "fat.zip", () => forgeZip(entries(13, 4e9))]),
  archiveFiles: [["add", "many.zip", () => forgeZip(entries(20_001))]],
  archiveDepth: [["add", "nest.zip", () => nested(4)]],
};

async function expectRefusal(command, name, content, message) {
  const [folder, store] = [scratch(), scratch()];
  const path = join(folder, name);
  cpSync("test/stores/format-4", join(store, "default"), { recursive: true });
  const made = typeof content === "number" ? "" : await content();
  writeFileSync(path, made instanceof Blob ? Buffer.from(await made.arrayBuffer()) : made);
  if (typeof content === "number") truncateSync(path, content);
  const run = await gainful(store, [...command.split(" "), path], { GAINFUL_CACHE: join(folder, "models") });
  expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(run.seconds).toBeLessThan(MOST_SECONDS);
  expect(run.megabytes).toBeLessThan(MOST_MEGABYTES);
  expect((await open({ store })).list()).toEqual([{ name: "house.md", passages: 1, embedded: 1 }]);
  expect([readdirSync(folder), readdirSync(store)]).toEqual([[name], ["default"]]);
}

test.each(Object.keys(LIMITS))("input past the limit on %s is refused soon, in little memory", async (limit) => {
  for (const one of PAST[limit]) await expectRefusal(...one, LIMITS[limit].words);
});

const manifest = { path: "gainful-collection.json", content: Buffer.from('{"format":4}') };
const bomb = (path) => () => forgeZip([manifest, { path, content: Buffer.alloc(3e8), size: 100 }]);

test.each([
  ["import", "cut.gainful", () => forgeZip([manifest]).subarray(0, -30), "It is damaged"],
  ["import", "text.gainful", () => "Not an archive", "It is damaged"],
  ["import", "up.gainful", () => forgeZip([manifest, { path: "documents/../../up.cbor" }]), "leaves its folder"],
  ["import", "root.gainful", () => forgeZip([manifest, { path: "/up.cbor" }]), "leaves its folder"],
  ["import", "lying.gainful", bomb("originals/0.bundle"), "It is damaged"],
  ["add", "up.zip", () => forgeZip([{ path: "a\\..\\..\\up.txt" }]), "leaves its folder"],
  ["unpack", "up.zip", () => forgeZip([{ path: "ocr/../../deu.traineddata" }]), "leaves its folder"],
  ["align --import", "lying.zip", bomb("adapter_model.safetensors"), "It is damaged"],
])("%s refuses %s", expectRefusal);
