import { degrees, PDFDocument, PDFName, PDFString } from "pdf-lib";
import { describe, expect, test, vi } from "vitest";
import { marksOf } from "../src/core/marks.ts";
import { nodePlatform } from "../src/node/readers.ts";
import { column, type Drawn, drawPdf, makePdf } from "./pdf-maker.ts";
import { blocksOf, failure, read } from "./reading.ts";

type PdfDictionary = NonNullable<Parameters<PDFDocument["context"]["stream"]>[1]>;

describe("a bad PDF names its cause", () => {
  test("a PDF cut short", async () => {
    const bytes = await makePdf(["Some text."]);
    await expect(read("a.pdf", bytes.slice(0, 300))).rejects.toMatchObject(failure("unreadable", /damaged/));
  });

  test("a PDF with no text layer", async () => {
    await expect(read("a.pdf", await makePdf(["", ""]))).rejects.toMatchObject(failure("empty", /blank/));
  });

  test("a PDF with a password", async () => {
    const pdf = await drawPdf([column(["Secret."])]);
    const [O, U] = ["o", "u"].map((letter) => PDFString.of(letter.repeat(32)));
    pdf.context.trailerInfo.Encrypt = pdf.context.obj({ Filter: "Standard", V: 1, R: 2, P: -4, O, U });
    const bytes = await pdf.save({ useObjectStreams: false });
    await expect(read("a.pdf", bytes)).rejects.toMatchObject(failure("password", /password/));
  });

  test("a PDF with too many pages", async () => {
    const pdf = await drawPdf(Array.from({ length: 5001 }, () => []));
    const bytes = await pdf.save({ objectsPerTick: Infinity });
    await expect(read("a.pdf", bytes)).rejects.toMatchObject(failure("limit", /5,000 pages/));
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

  test("reads columns in order though they were drawn across the page", async () => {
    const left = [
      "The ferry leaves the north pier at six",
      "and crosses the sound in calm weather",
      "before it turns toward the outer isles",
      "where the keeper waits on the landing",
    ];
    const right = [
      "with a barrow for the oil and the mail",
      "that he then wheels up the long path",
      "past the sheds and the walled garden",
      "to the door at the foot of the tower.",
    ];
    const across = [...column(left), ...column(right, 130, 330)].toSorted((a, b) => a.top - b.top);
    expect((await readDrawn([across])).text).toBe([...left, ...right].join(" "));
  });

  test("names a table's cells, also where it goes on over the page, and knows where each stands", async () => {
    const drawRows = (rows: string[][], bold = -1) =>
      rows.flatMap((row, i) =>
        row.map((text, j) => ({ text, top: 300 + 16 * i, left: 72 + 150 * j, bold: i === bold })),
      );
    const first = drawRows(
      [
        ["Code", "Part", "Hours"],
        ["E-417", "Pump", "2"],
        ["E-471", "Valve", "3"],
      ],
      0,
    );
    const document = await readDrawn([
      first,
      drawRows([
        ["E-500", "Fan", "4"],
        ["E-501", "Belt", "5"],
        ["E-502", "Seal", "6"],
      ]),
    ]);
    expect(blocksOf(document)).toContain("Code: E-471; Part: Valve; Hours: 3");
    const start = document.text.indexOf("Belt");
    expect(blocksOf(document)).toContain("Code: E-501; Part: Belt; Hours: 5");
    expect(marksOf(document.layout.marks, { start, end: start + 4 })).toMatchObject([
      { page: 2, box: { left: expect.closeTo(222 / 612, 3), bottom: expect.closeTo(319 / 792, 2) } },
    ]);
  });

  test.each([11, 16])("a caption in %i points parts two tables, and each keeps its own names", async (size) => {
    const table = (rows: string[][], top: number) =>
      rows.flatMap((row, i) => row.map((text, j) => ({ text, top: top + 16 * i, left: 72 + 200 * j, bold: i === 0 })));
    const faults = table(
      [
        ["Code", "Part"],
        ["E-417", "Pump"],
        ["E-471", "Valve"],
      ],
      200,
    );
    const people = table(
      [
        ["Name", "Role"],
        ["Ann", "Keeper"],
        ["Bo", "Cook"],
      ],
      280,
    );
    const document = await readDrawn([[...faults, { text: "Contacts", top: 258, size, bold: true }, ...people]]);
    expect(blocksOf(document).slice(2)).toEqual([
      "Code: E-471; Part: Valve",
      "Contacts",
      "Name | Role",
      "Name: Ann; Role: Keeper",
      "Name: Bo; Role: Cook",
    ]);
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

  test("keeps like lines that are all the pages hold", async () => {
    const lines = ["Berth 1 is free.", "Berth 2 is free.", "Berth 3 is free."];
    expect(blocksOf(await readDrawn(lines.map((text) => [{ text, top: 72 }])))).toEqual(lines);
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
    const offline = { platform: { ...nodePlatform, pdfFile: () => Promise.reject(new Error("offline")) } };
    await expect(read("a.pdf", bytes, offline)).rejects.toMatchObject(failure("download", /90ms-RKSJ-H.*offline/));
  });
});
