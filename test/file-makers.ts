/** Small files of each format, made from their parts. */
import { createRequire } from "node:module";
import { crc32, deflateRawSync } from "node:zlib";
import { createCanvas, GlobalFonts } from "@napi-rs/canvas";
import { BlobReader, BlobWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core.js";
import { PDFDocument } from "pdf-lib";
import "../src/documents/zip.ts";

export async function makeZip(parts: Record<string, BlobPart>, password?: string): Promise<Blob> {
  const zip = new ZipWriter(new BlobWriter(), { password });
  for (const [path, content] of Object.entries(parts)) await zip.add(path, new BlobReader(new Blob([content])));
  return zip.close();
}

/** Each link's id is its target. */
const links = (...targets: [type: string, path: string][]) =>
  `<Relationships>${targets.map(([type, path]) => `<Relationship Id="${path}" Type="x/${type}" Target="${path}"/>`).join("")}</Relationships>`;

export const run = (text: string) => `<w:r><w:t>${text}</w:t></w:r>`;
export const paragraph = (text: string) => `<w:p>${run(text)}</w:p>`;
export const wordTable = (rows: string[][]) =>
  `<w:tbl>${rows.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`).join("")}</w:tbl>`;

/** `parts` are by their kind, such as `footnotes`. */
export function makeDocx(body: string, parts: Record<string, string> = {}): Promise<Blob> {
  const kinds = Object.keys(parts);
  return makeZip({
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": links(...kinds.map((kind): [string, string] => [kind, `${kind}.xml`])),
    ...Object.fromEntries(kinds.map((kind) => [`word/${kind}.xml`, `<w:${kind}>${parts[kind]}</w:${kind}>`])),
  });
}

export function makePptx(slides: { title: string; text: string; notes?: string }[]): Promise<Blob> {
  const shape = (text: string, role = "body") =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${role}"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
  // The files' names run against the order of the slides.
  const paths = slides.map((_, i) => `slide${slides.length - i}.xml`);
  const parts = slides.flatMap(({ title, text, notes = "" }, i) => [
    [`ppt/${paths[i]}`, `<p:sld>${shape(text)}${shape(title, "title")}${shape("7", "sldNum")}</p:sld>`],
    [`ppt/_rels/${paths[i]}.rels`, links(["notesSlide", `notes${i}.xml`])],
    [`ppt/notes${i}.xml`, `<p:notes>${shape(notes)}</p:notes>`],
  ]);
  return makeZip({
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${paths.map((path) => `<p:sldId r:id="${path}"/>`).join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": links(...paths.map((path): [string, string] => ["slide", path])),
    ...Object.fromEntries(parts),
  });
}

/** A cell is text, or a number with the pattern that displays it. */
export function makeXlsx(name: string, rows: (string | [number, string])[][]): Promise<Blob> {
  const patterns = [...new Set(rows.flat().flatMap((cell) => (typeof cell === "string" ? [] : cell[1])))];
  const cellOf = (cell: string | [number, string]) =>
    typeof cell === "string"
      ? `<c t="inlineStr"><is><t>${cell}</t></is></c>`
      : `<c s="${patterns.indexOf(cell[1])}"><v>${cell[0]}</v></c>`;
  const each = (write: (pattern: string, id: number) => string) =>
    patterns.map((one, i) => write(one, 164 + i)).join("");
  return makeZip({
    "xl/workbook.xml": `<workbook><sheets><sheet name="${name}" r:id="sheet.xml"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": links(["worksheet", "sheet.xml"], ["styles", "styles.xml"]),
    "xl/styles.xml": `<styleSheet><numFmts>${each((code, id) => `<numFmt numFmtId="${id}" formatCode="${code}"/>`)}</numFmts>
      <cellXfs>${each((_, id) => `<xf numFmtId="${id}"/>`)}</cellXfs></styleSheet>`,
    "xl/sheet.xml": `<worksheet><sheetData>${rows.map((row) => `<row>${row.map(cellOf).join("")}</row>`).join("")}</sheetData></worksheet>`,
  });
}

export function makeEpub(title: string, chapters: string[]): Promise<Blob> {
  const items = chapters.map((_, i) => `<item id="c${i}" href="c%20${i}.xhtml" media-type="application/xhtml+xml"/>`);
  return makeZip({
    "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
    "book/content.opf": `<package><dc:title>${title}</dc:title><manifest>${items.toReversed().join("")}</manifest>
      <spine>${chapters.map((_, i) => `<itemref idref="c${i}"/>`).join("")}</spine></package>`,
    ...Object.fromEntries(
      chapters.map((body, i) => [`book/c ${i}.xhtml`, `<html><head><title/></head><body>${body}</body></html>`]),
    ),
  });
}

const FONT = createRequire(import.meta.url).resolve("pdfjs-dist/standard_fonts/LiberationSans-Regular.ttf");

/** A PNG of a square page, 1,200 pixels wide. Its lines start at (100, 200) before the clockwise quarter turns. */
export function makeScan(lines: string[], turns = 0): Uint8Array<ArrayBuffer> {
  if (!GlobalFonts.has("Scanned")) GlobalFonts.registerFromPath(FONT, "Scanned");
  const canvas = createCanvas(1200, 1200);
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, 1200, 1200);
  context.translate(600, 600);
  context.rotate((turns * Math.PI) / 2);
  context.fillStyle = "black";
  context.font = "30px Scanned";
  for (const [i, line] of lines.entries()) context.fillText(line, -500, -400 + 42 * i);
  return new Uint8Array(canvas.toBuffer("image/png"));
}

/** Adds a page to a PDF for each picture. `share` is how much of the page's width it takes. */
export async function withScans(pdf: PDFDocument | undefined, pictures: Uint8Array[], share = 1): Promise<PDFDocument> {
  const scanned = pdf ?? (await PDFDocument.create());
  for (const picture of pictures) {
    scanned.addPage([612, 612]).drawImage(await scanned.embedPng(picture), { width: 612 * share, height: 612 * share });
  }
  return scanned;
}

/** A zip archive written by hand, whose entries may say anything of their paths and sizes. */
export function forgeZip(entries: { path: string; content?: Uint8Array; size?: number }[]): Buffer {
  const [files, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const { path, content = Buffer.from("text"), size = content.length } of entries) {
    const [name, data] = [Buffer.from(path), deflateRawSync(content, { level: 1 })];
    const shared = fields(
      [2, 20],
      [2, 0],
      [2, 8],
      [4, 0],
      [4, crc32(content)],
      [4, data.length],
      [4, size],
      [2, name.length],
      [2, 0],
    );
    files.push(Buffer.concat([Buffer.from("PK\x03\x04"), shared, name, data]));
    directory.push(
      Buffer.concat([Buffer.from("PK\x01\x02\x14\0"), shared, Buffer.alloc(10), fields([4, offset]), name]),
    );
    offset += files.at(-1)!.length;
  }
  const listing = Buffer.concat(directory);
  const end = fields([4, 0], [2, entries.length], [2, entries.length], [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...files, listing, Buffer.from("PK\x05\x06"), end]);
}

function fields(...values: [width: number, value: number][]): Buffer {
  return Buffer.concat(values.map(([width, value]) => Buffer.from(Uint32Array.of(value).buffer, 0, width)));
}
