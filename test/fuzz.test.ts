/** Our own parsers, given sound files with seeded damage. Set FUZZ for more runs of each, and SEED for others. */
import { cpSync, openAsBlob, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bundlesIn, zipRecords } from "../src/archive/record-zip.ts";
import { checkRecord } from "../src/archive/schemas.ts";
import { GainfulError } from "../src/core/errors.ts";
import { listZip } from "../src/documents/zip.ts";
import { parseMixedQuestions } from "../src/evaluate/questions.ts";
import { readAdapter } from "../src/graphs/adapter.ts";
import { writeSafetensors } from "../src/graphs/safetensors.ts";
import { answerEntry, exported, houseRules, importCollection, open } from "../src/index.ts";
import { decodeRecord, encodeRecord } from "../src/storage/record-file.ts";
import { forgeZip, makeDocx, makeEpub, makePptx, makeXlsx, paragraph, wordTable } from "./file-makers.ts";
import { scratch } from "./fixtures.ts";
import { column, drawPdf } from "./pdf-maker.ts";
import { read } from "./reading.ts";

const RUNS = { numRuns: Number(process.env.FUZZ ?? 60), seed: Number(process.env.SEED ?? 7), endOnFailure: true };
const TIME = { timeout: 3000 * RUNS.numRuns };
/** Enough for OCR, which is tried on a page whose text is lost. */
const MOST_MS = 15_000;

const place = fc.noBias(fc.nat(1e6));
const SPLINTERS = [
  "",
  "0",
  "-1",
  "1e308",
  "99999999999",
  "NaN",
  "%",
  "../",
  "constructor",
  "__proto__",
  "\0",
  "\n",
  "\xff",
];
const MARKS = [...`<>/"'&;,|#[]{}`, "</", "<tr>", '<td colspan="99999999" rowspan="99999999">', "&#xD800;"];
const edit = fc.record({
  at: place,
  cut: fc.constantFrom(0, 0, 1, 1, 4, 30, 1e6),
  put: fc.oneof(fc.constantFrom(...SPLINTERS, ...MARKS), fc.string({ maxLength: 3 }), place),
  /** Whether a whole number or quoted value is swapped, which leaves the syntax sound. */
  value: fc.boolean(),
});
const edits = fc.array(edit, { minLength: 1, maxLength: 4 });

/** A `put` that is a number copies a piece from that place. */
function damaged(bytes, changes) {
  let text = Buffer.from(bytes).toString("latin1");
  for (const { at, cut, put, value } of changes) {
    const values = [...text.matchAll(/(?<=[=:]")[^"]*|\d+/g)];
    const found = value && values[at % values.length];
    const [start, length] = found ? [found.index, found[0].length] : [at % (text.length + 1), cut];
    const piece = typeof put === "number" ? text.slice(put % text.length).slice(0, 60) : put;
    text = text.slice(0, start) + piece + text.slice(start + length);
  }
  return Buffer.from(text, "latin1");
}

/** A parser gives its result soon, or refuses with our own error. A slip in our code is no refusal. */
async function outcome(job) {
  const started = performance.now();
  try {
    return await job();
  } catch (error) {
    if (!(error instanceof GainfulError)) throw error;
    expect(error.message).not.toMatch(
      /Cannot read prop|is not a function|not iterable|No item at|Invalid (array|string) length/,
    );
  } finally {
    expect(performance.now() - started).toBeLessThan(MOST_MS);
  }
}

const TABLE = [
  ["Code", "Part"],
  ["E-417", "Pump"],
  ["E-418", "Valve"],
];
const HTML = `<h1>Pumps</h1><p>The <b>inlet</b> leaks.</p><ol start="3"><li>Shut it</li></ol><table><tr><th>Code</th><th colspan="2">Part</th></tr><tr><td rowspan="2">E-417</td><td>Pump</td></tr></table>`;
const NUMBERED = `<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>Rent</w:t><w:footnoteReference w:id="2"/></w:r></w:p>`;
const NUMBERING = `<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="4"/><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>`;
const SEEDS = {
  txt: () => "The gate code is 4471.\nIt changes in May.\n\nAsk Dr. Lee.",
  md: () => "# Pumps\n\n1. Shut it\n\n| Code | Part |\n|---|---|\n| E-417 | Pump |\n\n```\nrun\n```",
  csv: () => `Faults\n${TABLE.join("\n")}\n"E-419","A ""seal"""`,
  json: () => JSON.stringify({ pumps: [{ code: "E-417", hours: [1, 2] }, { code: null }] }),
  jsonl: () => '{"_id":"1","title":"Tea","text":"At four."}\n{"_id":"2","title":"","text":"At six."}',
  html: () => HTML,
  pdf: async () =>
    (await drawPdf([column(["Pumps", "The inlet leaks."]), column(["Shut it."])])).save({ useObjectStreams: false }),
  docx: () =>
    makeDocx(
      paragraph("Lease") +
        NUMBERED +
        wordTable(TABLE).replace("<w:tc>", '<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>'),
      {
        numbering: NUMBERING,
        footnotes: `<w:footnote w:id="2">${paragraph("Monthly")}</w:footnote>`,
      },
    ),
  pptx: () => makePptx([{ title: "Pumps", text: "The inlet leaks.", notes: "Shut it." }]),
  xlsx: () =>
    makeXlsx("Faults", [
      ...TABLE,
      [
        [45000, "yyyy-mm-dd"],
        [0.5, "0%"],
      ],
    ]),
  epub: () => makeEpub("Pumps", [HTML]),
};

/** Damage to a zip's own bytes fails its checksum at once, so one of its parts is damaged instead. */
async function damager(seed) {
  if (!(seed instanceof Blob)) return (changes) => damaged(seed, changes);
  const parts = await Promise.all(
    (await listZip(seed, () => {})).map(async ({ path, bytes }) => ({ path, content: await bytes() })),
  );
  const hit = (part, i, changes) => ({
    ...part,
    content: damaged(
      part.content,
      changes.filter(({ at }) => (at >> 10) % parts.length === i),
    ),
  });
  return (changes) => forgeZip(parts.map((part, i) => hit(part, i, changes)));
}

test.each(Object.keys(SEEDS))(
  "a damaged %s file is refused, or gives a record that an archive can carry",
  TIME,
  async (format) => {
    const damage = await damager(await SEEDS[format]());
    expect((await read(`a.${format}`, damage([]))).passages).not.toEqual([]);
    const property = fc.property(edits, async (changes) => {
      const reading = await outcome(() => read(`a.${format}`, damage(changes)));
      if (reading) checkRecord("documents", "key", { ...reading, id: "key", name: "a" });
    });
    await fc.assert(property, RUNS);
  },
);

test.each([
  [
    "jsonl",
    '{"_id":1,"question":"Who?","answers":["Ann"],"candidates":["a"],"history":[{"speaker":"user","text":"Hi"}]}',
  ],
  ["csv", 'id,question,answer\n1,"Who, then?",Ann'],
])("a damaged %s file of questions is refused, or gives questions", TIME, async (format, seed) => {
  const property = fc.property(edits, async (changes) => {
    const rows = await outcome(() => parseMixedQuestions(`a.${format}`, damaged(seed, changes)));
    for (const { question } of rows ?? []) expect(question).toBeTypeOf("string");
  });
  await fc.assert(property, RUNS);
});

test("damaged safetensors are refused, or give tensors that fill their shapes and fit in the file", TIME, async () => {
  const tensors = { a: { shape: [2, 3], data: new Float32Array(6) }, b: { shape: [1], data: Float32Array.of(1) } };
  const seed = Buffer.from(await writeSafetensors(tensors).arrayBuffer());
  const property = fc.property(edits, fc.boolean(), async (changes, inHeader) => {
    const header = damaged(seed.subarray(8, -28), changes);
    const file = new Blob(
      inHeader ? [BigUint64Array.of(BigInt(header.length)), header, seed.subarray(-28)] : [damaged(seed, changes)],
    );
    for (const { shape, data } of Object.values((await outcome(() => readAdapter(file)))?.tensors ?? {})) {
      expect(data).toBeInstanceOf(Float32Array);
      expect(data.length).toBe(shape.reduce((a, b) => a * b, 1));
      expect(data.length).toBeLessThan(file.size);
    }
  });
  await fc.assert(property, { ...RUNS, numRuns: 10 * RUNS.numRuns });
});

/** All that the page does with a collection as it opens it and shows it. */
async function use(engine) {
  const { collection } = engine;
  for (const { name, passages, embedded } of engine.list()) {
    expect(embedded).toBeLessThanOrEqual(passages);
    engine.view(name);
  }
  for (const { turns } of await collection.conversations.list())
    exported(
      "md",
      "",
      turns.map(({ answer }) => answerEntry(answer)),
    );
  const hits = collection.index().search("gate code", 3, new Float32Array(384).fill(0.05));
  return [
    engine.list(),
    hits.map(({ passage }) => passage),
    await houseRules(engine),
    await collection.learned.answers(),
  ];
}

function placesIn(holder, key) {
  const value = holder[key];
  const inner = value instanceof Object && !ArrayBuffer.isView(value) ? Object.keys(value) : [];
  return [[holder, key], ...inner.flatMap((name) => placesIn(value, name))];
}

test("an archive with a wrong value in a record is refused, or leaves a collection that works", TIME, async () => {
  const bundles = await bundlesIn(await openAsBlob("test/stores/format-4.gainful"));
  const seed = Object.fromEntries(await Promise.all(bundles.map(async ({ table, read }) => [table, await read()])));
  const wrong = fc.constantFrom(
    undefined,
    null,
    -1,
    0,
    2 ** 30,
    0.5,
    "",
    "x",
    [],
    [1],
    {},
    new Int8Array(5),
    new Float32Array(384),
  );
  const property = fc.property(fc.constantFrom(...Object.keys(seed)), place, wrong, async (table, at, value) => {
    const records = structuredClone(seed);
    const places = records[table].flatMap((record) => placesIn(record, 1));
    const [holder, key] = places[at % places.length];
    holder[key] = value;
    const archive = await new Response(
      zipRecords(async function* (name) {
        yield* records[name] ?? [];
      }),
    ).blob();
    const engine = await open({ store: scratch() });
    if (!(await outcome(() => importCollection(engine.collection, archive))))
      return void expect(engine.list()).toEqual([]);
    await use(engine);
    await engine.remove(engine.list()[0].name);
  });
  await fc.assert(property, RUNS);
});

test("a damaged record of the index is named, or is done without, and never gives a wrong passage", TIME, async () => {
  const seed = scratch();
  const engine = await open({ store: seed });
  await importCollection(engine.collection, await openAsBlob("test/stores/format-4.gainful"));
  const [, passages] = await use(engine);
  const property = fc.property(fc.constantFrom("documents", "vectors"), edits, async (table, changes) => {
    const store = scratch();
    cpSync(seed, store, { recursive: true });
    const path = join(store, "default", table, readdirSync(join(store, "default", table))[0]);
    writeFileSync(path, damaged(readFileSync(path), changes));
    const opened = await outcome(() => open({ store }));
    if (opened || table === "vectors") expect((await use(opened))[1]).toEqual(passages);
  });
  await fc.assert(property, RUNS);
});

test("a record that has lost its checksum is refused if its value ends early", () => {
  const file = encodeRecord("layout");
  expect(decodeRecord(file.subarray(0, -12))).toBe("layout");
  expect(() => decodeRecord(file.subarray(0, -6))).toThrow("past its end");
});
