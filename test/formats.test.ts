import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { unpack } from "../src/documents/unpack.ts";
import { makeDocx, makeEpub, makePptx, makeXlsx, makeZip, paragraph, run, wordTable } from "./file-makers.ts";
import "./fixtures.ts";
import { blocksOf, failure, passagesOf, read } from "./reading.ts";

describe("Word", () => {
  test("changes are accepted, and notes and text boxes follow their paragraph, once", async () => {
    const box = `<w:txbxContent>${paragraph("Boxed")}</w:txbxContent>`;
    const body = `<w:p>${run("Rent is ")}<w:del>${run("900")}</w:del><w:ins>${run("950")}</w:ins>
      <w:r><w:footnoteReference w:id="2"/></w:r>
      <w:r><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r></w:p>
      <w:p><w:moveFrom>${run("Moved")}</w:moveFrom></w:p><w:p><w:moveTo>${run("Moved")}</w:moveTo></w:p>`;
    const footnotes = `<w:footnote w:id="2">${paragraph("Monthly.")}</w:footnote>`;
    expect(blocksOf(await read("A.DOCX", await makeDocx(body, { footnotes })))).toEqual([
      "Rent is 950",
      "Note: Monthly.",
      "Boxed",
      "Moved",
    ]);
  });

  test("clauses have the numbers that Word shows", async () => {
    const level = (depth, format, text) =>
      `<w:lvl w:ilvl="${depth}"><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, "decimal", "%1.")}${level(1, "lowerLetter", "%1(%2)")}</w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
    const clause = (depth) =>
      `<w:p><w:pPr><w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="1"/></w:numPr></w:pPr>${run("x")}</w:p>`;
    const document = await read("a.docx", await makeDocx([0, 1, 1, 0, 1].map(clause).join(""), { numbering }));
    expect(blocksOf(document)).toEqual(["1. x", "1(a) x", "1(b) x", "2. x", "2(a) x"]);
  });
});

test("slides come in their order, with title first and notes last", async () => {
  const slides = [
    { title: "Tides", text: "Two a day", notes: "Mention the moon" },
    { title: "Winds", text: "Mostly west" },
  ];
  const document = await read("a.pptx", await makePptx(slides));
  expect(blocksOf(document)).toEqual(["Tides", "Two a day", "Notes: Mention the moon", "Winds", "Mostly west"]);
  expect(document.blocks.map(({ page }) => page)).toEqual([1, 1, 1, 2, 2]);
});

describe("tables", () => {
  test("a sheet's dates and numbers read as they are displayed, under a title and an empty row", async () => {
    const row = ["Oil", [45292, "d mmm yyyy"], [1234.5, "#,##0.00"], [0.175, "0.0%"], [42, "00000"]];
    const rows = [["Stores ledger"], [], ["Item", "Due", "Cost", "Tax", "Bin"], row];
    expect(blocksOf(await read("a.xlsx", await makeXlsx("March", rows))).at(-1)).toBe(
      "Item: Oil; Due: 1 Jan 2024; Cost: 1,234.50; Tax: 17.5%; Bin: 00042",
    );
  });

  test("a CSV gives the same rows however it was saved", async () => {
    const rows = [
      ["Ship", "Berth", "Fee"],
      ["Café Marigold", "North, 2", "12,50"],
      ["Heron", "South", "7,25"],
    ];
    const saving = fc.record({
      delimiter: fc.constantFrom(",", ";", "\t"),
      end: fc.constantFrom("\n", "\r\n"),
      title: fc.boolean(),
      gaps: fc.boolean(),
      quoteAll: fc.boolean(),
      encoding: fc.constantFrom("utf8", "utf16le"),
    });
    const property = fc.property(saving, async ({ delimiter, end, title, gaps, quoteAll, encoding }) => {
      const lines = rows.map((row) =>
        row.map((cell) => (quoteAll || cell.includes(delimiter) ? `"${cell}"` : cell)).join(delimiter),
      );
      const text = [...(title ? ["Harbour fees"] : []), ...lines].join(gaps ? end + delimiter.repeat(2) + end : end);
      expect(blocksOf(await read("a.csv", Buffer.from(`\ufeff${text}${end}`, encoding))).slice(-2)).toEqual([
        "Ship: Café Marigold; Berth: North, 2; Fee: 12,50",
        "Ship: Heron; Berth: South; Fee: 7,25",
      ]);
    });
    await fc.assert(property);
  });

  const rows = [
    ["Code", "Part", "Hours"],
    ...Array.from({ length: 60 }, (_, i) => [`E-${400 + i}`, "Pump seal", `${i + 1}`]),
  ];
  const html = `<table>${rows.map((row, i) => `<tr>${row.map((cell) => (i ? `<td>${cell}` : `<th>${cell}`)).join("")}`).join("")}</table>`;
  const records = rows.slice(1).map(([Code, Part, Hours]) => ({ Code, Part, Hours }));

  test.each([
    ["a.docx", () => makeDocx(wordTable(rows))],
    ["a.xlsx", () => makeXlsx("Faults", rows)],
    ["a.tsv", () => rows.map((row) => row.join("\t")).join("\n")],
    ["a.html", () => html],
    ["a.json", () => JSON.stringify(records)],
    ["a.jsonl", () => records.map((record) => JSON.stringify(record)).join("\n")],
  ])("in %s, every passage has whole rows with their columns' names", async (name, make) => {
    const passages = passagesOf(await read(name, await make()));
    expect(passages.length).toBeGreaterThan(2);
    const lines = passages.flatMap(([, text]) => text.split("\n")).filter((line) => line.includes("E-"));
    expect(lines).toEqual(records.map(({ Code, Hours }) => `Code: ${Code}; Part: Pump seal; Hours: ${Hours}`));
  });
});

test("a web page gives its article without the navigation", async () => {
  const prose = "The ferry leaves the north pier at six, and reaches the island by noon.";
  const menu = ["Home", "News", "Shop"].map((name) => `<a href="/${name}">${name}</a>`).join(" ");
  const page = `<title>Ferries | Harbour</title><nav>${menu}</nav><div><div>${menu}</div>
    <div><h1>Ferries</h1><p>${prose}<script>track()</script><p>${prose}</div></div><footer>Imprint</footer>`;
  const document = await read("a.htm", page);
  expect([document.title, ...blocksOf(document)]).toEqual(["Ferries", "Ferries", prose, prose]);
});

test("a book's chapters come in reading order", async () => {
  const document = await read("a.epub", await makeEpub("Tides", ["<h1>Ebb</h1><p>Out.</p>", "<p>In.</p>"]));
  expect([document.title, ...blocksOf(document)]).toEqual(["Tides", "Ebb", "Out.", "In."]);
});

test("a long number in JSON keeps its digits", async () => {
  expect((await read("a.json", '{"ship":{"id":12345678901234567891}}')).text).toBe("ship.id: 12345678901234567891");
});

test.each([
  ["a.doc", "x", "unreadable", /Save it as DOCX/],
  ["a.docx", "not a zip", "unreadable", /damaged, or not what its extension says/],
  ["a.xlsx", Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0), "unreadable", /password, or in Office's old format/],
  ["a.csv", 'a,b\n"c,d\ne,f', "unreadable", /Row 2 has an unpaired quotation mark/],
  ["a.json", "[".repeat(1e5), "limit", /500 levels/],
  ["a.html", "<div>".repeat(1e5), "limit", /500 levels/],
  ["a.png", "junk", "unreadable", /not an image/],
])("%s is refused with its cause", async (name, content, code, cause) => {
  await expect(read(name, content)).rejects.toMatchObject(failure(code, cause));
});

describe("zip archives", () => {
  async function unpacked(content, password) {
    const found = [];
    for await (const file of unpack({ name: "a.zip", content, password })) {
      found.push([file.name, file.error?.message ?? (await file.content.text())]);
    }
    return found;
  }

  test("give their files and those of inner archives, without clutter, and name the bad ones", async () => {
    const parts = {
      "__MACOSX/._b.txt": "x",
      "d/b.txt": "one",
      "c.exe": "x",
      "in.zip": await makeZip({ "e.md": "two" }),
    };
    expect(await unpacked(await makeZip(parts))).toEqual([
      ["a.zip/d/b.txt", "one"],
      ["a.zip/c.exe", expect.stringContaining("not supported")],
      ["a.zip/in.zip/e.md", "two"],
    ]);
  });

  test("open with their password", async () => {
    const locked = await makeZip({ "b.txt": "one" }, "tide");
    expect(await unpacked(locked)).toEqual([["a.zip/b.txt", "It is protected by a password."]]);
    expect(await unpacked(locked, "ebb")).toEqual([["a.zip/b.txt", "The password is wrong."]]);
    expect(await unpacked(locked, "tide")).toEqual([["a.zip/b.txt", "one"]]);
  });

  test("are refused when they nest too deep, or would unpack too large", async () => {
    let nested = await makeZip({ "b.txt": "one" });
    const swollen = Buffer.from(await nested.arrayBuffer());
    for (let depth = 1; depth < 4; depth++) nested = await makeZip({ "in.zip": nested });
    expect((await unpacked(nested))[0][1]).toContain("limit of 3 archives");
    swollen.writeUInt32LE(3e9, swollen.indexOf("PK\x01\x02") + 24);
    expect(await unpacked(new Blob([swollen]))).toEqual([["a.zip", expect.stringContaining("limit of 2 GB")]]);
  });
});
