import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../src/documents/limits.ts";
import { PASSAGE_LENGTH, splitPassages } from "../src/documents/passages.ts";
import { readDocument } from "../src/documents/read.ts";
import { TextBuilder } from "../src/documents/text-builder.ts";
import { blocksOf, failure, passagesOf, read } from "./reading.ts";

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

  test("are ordered and bounded, keep to one page, and lose no text", async () => {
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
    await fc.assert(property, { seed: 1, numRuns: 300 });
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

  test("a UTF-8 file that was cut inside a character stays UTF-8", async () => {
    const text = "The café is in the house of the man. ".repeat(20);
    expect((await read("a.txt", Buffer.concat([Buffer.from(text), Buffer.of(0xc3)]))).text).toBe(`${text}\ufffd`);
  });

  test.each([
    ["windows-1251", "Смотритель маяка каждый вечер поднимается на башню и зажигает лампу."],
    ["shift_jis", "灯台守は毎晩塔に登り、ランプに火をともします。"],
    ["gbk", "灯塔的看守人每天晚上都会登上塔顶，点亮那盏灯。"],
  ])("%s is recognised", async (encoding, text) => {
    const decoder = new TextDecoder(encoding);
    const codes = Array.from({ length: 0x10000 }, (_, code) => (code < 256 ? [code] : [code >> 8, code & 255]));
    const table = new Map(codes.map((bytes) => [decoder.decode(Uint8Array.from(bytes)), bytes]));
    expect((await read("a.txt", Uint8Array.from([...text].flatMap((letter) => table.get(letter))))).text).toBe(text);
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
    ["a.exe", "x", "unreadable", /\.exe files are not supported/],
    ["README", "x", "unreadable", /no extension/],
    ["a.txt", "", "empty", /empty/],
    ["a.md", " \n\n", "empty", /no text/],
    ["a.txt", "PK\x03\x04\0\0", "unreadable", /binary/],
    ["a.jsonl", `${row}\n{"_id":`, "unreadable", /Line 3 is not a JSON object/],
    ["a.jsonl", `${row}{"_id":"b"}`, "unreadable", /Line 2 has no usable "text"/],
    ["a.jsonl", row + row, "unreadable", /Two rows have the _id "a"/],
    ["a.pdf", "<html>Sign in</html>", "unreadable", /damaged, or not a PDF/],
  ])("%s holding %j", async (name, content, code, cause) => {
    await expect(read(name, content)).rejects.toMatchObject(failure(code, cause));
  });

  test("too large", async () => {
    const huge = Object.defineProperty(new Blob(["x"]), "size", { value: LIMITS.bytes.most + 1 });
    await expect(readDocument("a.txt", huge, {})).rejects.toMatchObject(failure("limit", /200 MB/));
  });
});
