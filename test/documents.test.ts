import { readFile } from "node:fs/promises";
import fc from "fast-check";
import { degrees, PDFDocument, PDFName, PDFString } from "pdf-lib";
import { describe, expect, test, vi } from "vitest";
import type { DocumentText, Span } from "../src/core/documents.ts";
import { MOST_BYTES } from "../src/documents/formats.ts";
import { PASSAGE_LENGTH, splitPassages } from "../src/documents/passages.ts";
import { readDocument } from "../src/documents/read.ts";
import type { ReaderAssets } from "../src/documents/reader.ts";
import { TextBuilder } from "../src/documents/text-builder.ts";
import { column, type Drawn, drawPdf, makePdf } from "./pdf-maker.ts";

type PdfDictionary = NonNullable<Parameters<PDFDocument["context"]["stream"]>[1]>;

const assets: ReaderAssets = {
  characterMap: (name) => readFile(new URL(`../node_modules/pdfjs-dist/cmaps/${name}`, import.meta.url)),
};

function read(name: string, content: string | Uint8Array, given = assets): Promise<DocumentText> {
  return readDocument(name, new Blob([typeof content === "string" ? content : new Uint8Array(content)]), given);
}

const slices = (text: string, spans: Span[]) => spans.map(({ start, end }) => text.slice(start, end));
const blocksOf = ({ text, blocks }: DocumentText) => slices(text, blocks);
const passagesOf = ({ text, passages }: DocumentText) =>
  passages.map(({ title, start, end }) => [title, text.slice(start, end)]);
const failure = (code: string, cause: RegExp) => ({ code, message: expect.stringMatching(cause) });

describe("passages", () => {
  const words = fc.constantFrom(
    "Title",
    "A cat sat. ",
    "Dr. Li ",
    "and so on ",
    "\n",
    "😀".repeat(90),
    "x".repeat(400),
  );
  const anyBlock = fc.record({
    kind: fc.constantFrom("heading", "paragraph", "list-item", "code", "table-row"),
    content: fc.array(words, { maxLength: 12 }).map((parts) => parts.join("")),
    turnsPage: fc.constantFrom(false, false, true),
  });

  test("are ordered and bounded, keep to one page, and lose no text", () => {
    const property = fc.property(fc.array(anyBlock, { maxLength: 15 }), (drafts) => {
      const builder = new TextBuilder();
      let page = 1;
      for (const { kind, content, turnsPage } of drafts) {
        page += Number(turnsPage);
        builder.add(content, { kind, page });
      }
      const { text, blocks } = builder;
      const passages = splitPassages("Title", text, blocks);
      let [reached, left] = [0, ""];
      for (const passage of passages) {
        const { start, end } = passage;
        expect(start).toBeGreaterThanOrEqual(reached);
        expect(end).toBeGreaterThan(start);
        expect(end).toBeLessThanOrEqual(Math.min(text.length, start + PASSAGE_LENGTH));
        const touched = blocks.filter((block) => block.start < end && block.end > start);
        expect(new Set(touched.map((block) => block.page))).toEqual(new Set([passage.page]));
        left += text.slice(reached, start).padEnd(end - reached);
        reached = end;
      }
      left += text.slice(reached);
      for (const { kind, start, end } of blocks.filter((block) => left.slice(block.start, block.end).trim())) {
        expect(kind).toBe("heading");
        expect(passages.find((passage) => passage.start >= end)?.title).toContain(text.slice(start, end));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("carry the heading above them, and a heading with nothing under it is kept", async () => {
    expect(passagesOf(await read("a.md", "# Lease\n\nSigned.\n\n## Rent\n\nDue monthly.\n\n## Pets\n"))).toEqual([
      ["Lease", "Signed."],
      ["Lease › Rent", "Due monthly."],
      ["Lease › Pets", "Pets"],
    ]);
  });
});

describe("encodings", () => {
  const clean = "The tenant’s deposit is €500.\n\nThe café is “closed” on Sunday.\n";
  const windows1252 = "The tenant\x92s deposit is \x80500.\n\nThe caf\xe9 is \x93closed\x94 on Sunday.\n";

  test.each([
    ["UTF-8 with a byte-order mark", Buffer.from(`\ufeff${clean}`)],
    ["UTF-16LE", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\ufeff${clean}`, "utf16le").swap16()],
    ["windows-1252", Buffer.from(windows1252, "latin1")],
    ["CRLF", Buffer.from(clean.replaceAll("\n", "\r\n"))],
    ["CR", Buffer.from(clean.replaceAll("\n", "\r"))],
  ])("%s reads like the clean file", async (_, bytes) => {
    for (const name of ["a.txt", "A.MD"]) expect((await read(name, bytes)).text).toBe(clean.trim());
  });

  test.each(["naïve", `${"The other things that are in the house. ".repeat(50)}café`])(
    "UTF-8 with one accent stays UTF-8 (%#)",
    async (text) => expect((await read("a.txt", text)).text).toBe(text),
  );

  test("one broken byte does not spoil a UTF-8 file", async () => {
    const text = "The café is in the house of the man. ".repeat(20);
    expect((await read("a.txt", Buffer.concat([Buffer.from(text), Buffer.of(0xff)]))).text).toBe(`${text}\ufffd`);
  });
});

describe("text and Markdown", () => {
  test("wrapped lines are joined, and short lines, long lines and list items are not", async () => {
    const [wrapped, long] = ["The keeper climbs the tower at dusk and lights the lamp", "log entry ".repeat(20).trim()];
    const { text, title } = await read("notes/night_watch.txt", `Duties\n${wrapped}\nby hand.\n${wrapped}\n- oil`);
    expect(text).toBe(`Duties\n${wrapped} by hand.\n${wrapped}\n- oil`);
    expect(title).toBe("night watch");
    expect((await read("a.txt", `${long}\n${long}`)).text).toBe(`${long}\n${long}`);
  });

  test("markup goes, nested items stay apart, and cells stand beside their column's name", async () => {
    const source = "A **bold**\n[link](x).\n\n3. Boil\n   - salt\n4. Serve\n\n|Dish|Price|\n|-|-|\n|Soup|4|\n|Tea||";
    expect(blocksOf(await read("a.md", source))).toEqual([
      "A bold link.",
      "3. Boil",
      "salt",
      "4. Serve",
      "Dish | Price",
      "Dish: Soup; Price: 4",
      "Dish: Tea",
    ]);
  });

  test.each(["---\n\nBody.", "--- \nBody.", "---"])("front matter closed by %j gives the title", async (rest) => {
    const document = await read("a.md", `---\ntitle: "Tide tables"\nyear: 1998\n${rest}`);
    expect(document.title).toBe("Tide tables");
    expect(document.blocks[0]?.kind).toBe("code");
    expect(document.text).toContain("year: 1998");
  });
});

test("a BEIR row is one passage under its own id, however long", async () => {
  const long = "Ships dock here. ".repeat(99).trim();
  const rows = [
    { _id: 7, title: "Port", text: long },
    { _id: "b", text: "" },
    { _id: "c", title: "Bay", text: "" },
  ];
  const document = await read("a.jsonl", rows.map((row) => JSON.stringify(row)).join("\r\n\r\n"));
  expect(document.passages.map(({ id }) => id)).toEqual(["7", "c"]);
  expect(passagesOf(document)).toEqual([
    ["Port", long],
    ["Bay", "Bay"],
  ]);
  expect(document.warnings).toEqual([expect.stringMatching(/left out: 1/)]);
});

describe("a bad file names its cause", { timeout: 20_000 }, () => {
  const row = '{"_id":"a","text":"x"}\n';

  test.each([
    ["a.docx", "x", "unreadable", /\.docx files are not supported/],
    ["README", "x", "unreadable", /no extension/],
    ["a.txt", "", "empty", /empty/],
    ["a.md", " \n\n", "empty", /no text/],
    ["a.txt", "PK\x03\x04\0\0", "unreadable", /binary/],
    ["a.jsonl", `${row}\n{"_id":`, "unreadable", /Line 3 is not a JSON object/],
    ["a.jsonl", '{"_id":"a"}', "unreadable", /Line 1 has no usable "text"/],
    ["a.jsonl", row + row, "unreadable", /Two rows have the _id "a"/],
    ["a.pdf", "<html>Sign in</html>", "unreadable", /damaged, or not a PDF/],
  ])("%s holding %j", async (name, content, code, cause) => {
    await expect(read(name, content)).rejects.toMatchObject(failure(code, cause));
  });

  test("too large", async () => {
    const huge = Object.defineProperty(new Blob(["x"]), "size", { value: MOST_BYTES + 1 });
    await expect(readDocument("a.txt", huge, assets)).rejects.toMatchObject(failure("limit", /200 MB/));
  });

  test("a PDF cut short", async () => {
    const bytes = await makePdf(["Some text."]);
    await expect(read("a.pdf", bytes.slice(0, 300))).rejects.toMatchObject(failure("unreadable", /damaged/));
  });

  test("a PDF with no text layer", async () => {
    await expect(read("a.pdf", await makePdf(["", ""]))).rejects.toMatchObject(failure("empty", /scan/));
  });

  test("a PDF with a password", async () => {
    const pdf = await drawPdf([column(["Secret."])]);
    const [O, U] = ["o", "u"].map((letter) => PDFString.of(letter.repeat(32)));
    pdf.context.trailerInfo.Encrypt = pdf.context.obj({ Filter: "Standard", V: 1, R: 2, P: -4, O, U });
    const bytes = await pdf.save({ useObjectStreams: false });
    await expect(read("a.pdf", bytes)).rejects.toMatchObject(failure("unreadable", /password/));
  });

  test("a PDF with too many pages", async () => {
    const pdf = await drawPdf(Array.from({ length: 5001 }, () => []));
    const bytes = await pdf.save({ objectsPerTick: Infinity });
    await expect(read("a.pdf", bytes)).rejects.toMatchObject(failure("limit", /5001 pages.*5000/));
  });
});

describe("PDF", { timeout: 20_000 }, () => {
  const prose = "The keeper climbs the tower at dusk and lights the lamp by hand. ".repeat(4).trim();
  const readDrawn = async (pages: Drawn[][]) => read("a.pdf", await (await drawPdf(pages)).save());

  test("gives headings, joined paragraphs and pages, lists pages with no text, and prints nothing", async () => {
    const printers = (["log", "info", "warn", "error"] as const).map((name) => vi.spyOn(console, name));
    const pages = [`# The Lighthouse\n\n${prose}\n\n${prose}`, "", "", "Oil comes by boat.", ""];
    const document = await read("A.PDF", await makePdf(pages));
    expect(blocksOf(document)).toEqual(["The Lighthouse", prose, prose, "Oil comes by boat."]);
    expect(document.blocks.map(({ kind, page }) => `${kind} ${page}`)).toEqual([
      "heading 1",
      "paragraph 1",
      "paragraph 1",
      "paragraph 4",
    ]);
    expect(document.title).toBe("The Lighthouse");
    expect(document.passages.map(({ page }) => page)).toEqual([1, 4]);
    expect(document.warnings).toEqual([expect.stringMatching(/no text.*: 2–3, 5\.$/)]);
    expect(printers.flatMap((printer) => printer.mock.calls)).toEqual([]);
  });

  test("a bold line that leads into prose is a heading", async () => {
    const body = column(["The keeper climbs the tower at dusk and lights", "the lamp by hand."], 144);
    const document = await readDrawn([[{ text: "Night duties", top: 130, bold: true }, ...body]]);
    expect(document.blocks.map(({ kind }) => kind)).toEqual(["heading", "paragraph"]);
  });

  test("drops the typesetter's hyphens and keeps a word's own", async () => {
    const lines = [
      "A long-term plan gives the harbour board the infor-",
      "mation that it needs, both now and over the long-",
      "term, for the information desk and for the Franco-",
      "German ferry, whose crew asks for better accommo-",
      "dation.",
    ];
    expect((await readDrawn([column(lines)])).text).toBe(
      "A long-term plan gives the harbour board the information that it needs, both now and over the long-term, " +
        "for the information desk and for the Franco-German ferry, whose crew asks for better accommodation.",
    );
  });

  test("follows a sentence into the next column, also on a turned page", async () => {
    const [left, right] = [["The ferry leaves the north", "pier at six and reaches the"], ["island by noon."]];
    const pdf = await drawPdf([[...column(left), ...column(right, 130, 320)]]);
    pdf.getPage(0).setRotation(degrees(90));
    expect((await read("a.pdf", await pdf.save())).text).toBe([...left, ...right].join(" "));
  });

  test("keeps table rows, short lines and list items apart", async () => {
    const cells = [...column(["apples from the orchard", "pears from the market"]), ...column(["12", "7"], 130, 400)];
    const rows = cells.toSorted((a, b) => a.top - b.top);
    const rest = column(["Ann Lee", "Mill Road", "", "• bring a basket that is large enough for all", "• pay"], 200);
    expect((await readDrawn([[...rows, ...rest]])).text.split(/\n+/)).toEqual([
      "apples from the orchard 12",
      "pears from the market 7",
      ...rest.map(({ text }) => text).filter(Boolean),
    ]);
  });

  test("drops page numbers and repeats of a header, but not invoice numbers, totals or column names", async () => {
    const totals = [40, 17, 93];
    const pages = totals.map((total, i) => [
      { text: "Harbour Board", top: 40 },
      { text: `Invoice ${1041 + i}`, top: 64 },
      ...column(["Ship and berth", `Ferry at berth ${total}`], 90),
      { text: `Total ${total}`, top: 720 },
      { text: `Page ${i + 11} of 30`, top: 760 },
    ]);
    expect((await readDrawn(pages)).text.split(/\n+/)).toEqual([
      "Harbour Board",
      ...totals.flatMap((total, i) => [
        `Invoice ${1041 + i}`,
        "Ship and berth",
        `Ferry at berth ${total}`,
        `Total ${total}`,
      ]),
    ]);
  });

  test("keeps like lines that are all the pages hold, and sees a scan through its stamp", async () => {
    const lines = ["Berth 1 is free.", "Berth 2 is free.", "Berth 3 is free."];
    expect(blocksOf(await readDrawn(lines.map((text) => [{ text, top: 72 }])))).toEqual(lines);
    const stamped = lines.map(() => [{ text: "Scanned by the library", top: 775 }]);
    await expect(readDrawn(stamped)).rejects.toMatchObject(failure("empty", /scan/));
  });

  test("keeps the pages before a break in the file, and says where it stopped", async () => {
    const pdf = await drawPdf(["First.", "Second.", "Third."].map((text) => column([text])));
    pdf.context.assign(pdf.getPage(1).ref, PDFString.of("not a page"));
    const document = await read("a.pdf", await pdf.save());
    expect(document.text).toContain("First.");
    expect(document.warnings).toEqual([expect.stringMatching(/Damaged pages.*: 2, and any after/)]);
  });

  test("reads what was typed into a form", async () => {
    const pdf = await drawPdf([column(["Berth request"])]);
    const field = pdf.getForm().createTextField("Ship");
    field.setText("Marigold");
    field.addToPage(pdf.getPage(0));
    expect(blocksOf(await read("a.pdf", await pdf.save()))).toEqual(["Berth request", "Ship: Marigold"]);
  });

  /** A page that shows character codes, given in hexadecimal, in a font that pdf-lib cannot make. */
  async function pdfInFont(font: PdfDictionary, codes: string): Promise<Uint8Array> {
    const pdf = await PDFDocument.create();
    const { node } = pdf.addPage();
    node.setFontDictionary(PDFName.of("F"), pdf.context.register(pdf.context.obj(font)));
    node.addContentStream(pdf.context.register(pdf.context.stream(`BT /F 11 Tf 72 500 Td <${codes}> Tj ET`)));
    return pdf.save();
  }

  test("spells out ligatures", async () => {
    const font = { Type: "Font", Subtype: "Type1", BaseFont: "Helvetica", Encoding: { Differences: [1, "fi"] } };
    expect((await read("a.pdf", await pdfInFont(font, "017368"))).text).toBe("fish");
  });

  test("takes character maps from the assets, and fails if one cannot be had", async () => {
    const CIDSystemInfo = { Registry: PDFString.of("Adobe"), Ordering: PDFString.of("Japan1"), Supplement: 2 };
    const FontDescriptor = { Type: "FontDescriptor", FontName: "Mincho", Flags: 4 };
    const named = { Type: "Font", BaseFont: "Mincho" };
    const DescendantFonts = [{ ...named, Subtype: "CIDFontType0", CIDSystemInfo, FontDescriptor }];
    const bytes = await pdfInFont({ ...named, Subtype: "Type0", Encoding: "90ms-RKSJ-H", DescendantFonts }, "93fa967b");
    expect((await read("a.pdf", bytes)).text).toBe("日本");
    const offline = { characterMap: () => Promise.reject(new Error("offline")) };
    await expect(read("a.pdf", bytes, offline)).rejects.toMatchObject(failure("download", /90ms-RKSJ-H.*offline/));
  });
});
