import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Collection } from "../src/collection/collection.ts";
import { addFiles } from "../src/collection/importing.ts";
import { packContent, unpackContent } from "../src/collection/packed.ts";
import { packText, sliceText } from "../src/collection/packed-text.ts";
import { viewOf } from "../src/collection/view.ts";
import { BLOCK_KINDS } from "../src/core/documents.ts";
import { STORE_FORMAT } from "../src/core/storage.ts";
import { nodeReaders } from "../src/node/readers.ts";
import { openFolderStore } from "../src/storage/folder-store.ts";
import { scratch } from "./fixtures.ts";

async function reopen(folder) {
  const collection = new Collection(await openFolderStore(folder));
  await collection.refresh();
  return collection;
}

async function put(collection, name, text, origin, revises) {
  const file = { name, content: new Blob([text]), origin, revises };
  const [{ file: kept, passages, given, ...rest }] = await addFiles(collection, nodeReaders, [file], {});
  return { name: kept, ...rest };
}
const found = (collection, term) =>
  collection
    .index()
    .search([term], 5)
    .map(({ passage }) => passage.document);
const rows = (count) =>
  Array.from({ length: count }, (_, i) => JSON.stringify({ _id: i, text: `row ${i}` })).join("\n");
const storedFiles = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));

function countingEmbedder(fingerprint = "a") {
  const embedder = {
    fingerprint,
    count: 0,
    async embed(texts) {
      embedder.count += texts.length;
      return texts.map((text) => Float32Array.of(1, text.length, text.charCodeAt(text.length - 1), 0));
    },
  };
  return embedder;
}

test("embedding resumes where it stopped, and is redone only for another embedder", async () => {
  const [folder, embedder, stopping] = [scratch(), countingEmbedder(), new AbortController()];
  const first = await reopen(folder);
  await put(first, "corpus.jsonl", rows(150));
  await expect(first.embed(embedder, { signal: stopping.signal, report: () => stopping.abort() })).rejects.toThrow(
    "Stopped",
  );
  expect((await reopen(folder)).list()).toEqual([{ name: "corpus.jsonl", passages: 150, embedded: 64 }]);
  await (await reopen(folder)).embed(embedder);
  await (await reopen(folder)).embed(embedder);
  expect(embedder.count).toBe(150);
  const other = countingEmbedder("b");
  await (await reopen(folder)).embed(other);
  expect(other.count).toBe(150);
});

test("a removed document leaves nothing in the store, even from work that was under way", async () => {
  const folder = scratch();
  const collection = await reopen(folder);
  await put(collection, "secret.txt", "The password is swordfish.");
  await collection.embed(countingEmbedder());
  const items = (scope) => [{ scope: [scope], content: 1, documents: ["secret.txt"] }];
  await collection.learned.saveRun("tuning", { documents: ["secret.txt"], lessons: ["swordfish"] });
  await collection.memo.values(items("early"), async () => ["swordfish"]);
  const telling = () => storedFiles(folder).filter((bytes) => /swordfish|secret|codes/.test(bytes));
  expect(telling()).toHaveLength(5);
  await collection.memo.values(items("late"), () => collection.remove("secret.txt").then(() => ["swordfish"]));
  expect(telling()).toEqual([]);
  expect(found(collection, "swordfish")).toEqual([]);
});

test("stored values are found by scope and content, and only the missing are computed", async () => {
  const folder = scratch();
  const computed = [];
  const lookUp = async (scope, ...contents) =>
    (await reopen(folder)).memo.values(
      contents.map((content) => ({ scope: [scope], content, documents: [] })),
      async (missing) => missing.map(({ content }) => computed.push(scope + content)),
    );
  await lookUp("a", "x", "y");
  expect(await lookUp("a", "z", "y", "x")).toEqual([3, 2, 1]);
  await lookUp("b", "x");
  expect(computed).toEqual(["ax", "ay", "az", "bx"]);
});

test("a file from the same place replaces its old version, and a namesake never does", async () => {
  const collection = await reopen(scratch());
  await put(collection, "notes.txt", "ant", "/a/notes.txt");
  expect(await put(collection, "notes.txt", "ant", "/a/notes.txt")).toEqual({ name: "notes.txt", status: "unchanged" });
  expect(await put(collection, "notes.txt", "bee", "/b/notes.txt")).toEqual({ name: "notes (2).txt", status: "added" });
  expect(await put(collection, "notes.txt", "cat", "/a/notes.txt")).toEqual({ name: "notes.txt", status: "replaced" });
  expect(["ant", "bee", "cat"].map((term) => found(collection, term))).toEqual([[], ["notes (2).txt"], ["notes.txt"]]);
});

test("without a known place, a namesake is kept beside the old one", async () => {
  const collection = await reopen(scratch());
  await put(collection, "lease.txt", "Terms.\n\nMore terms.\n\nTenant: ant");
  expect(await put(collection, "lease.txt", "Terms.\n\nMore terms.\n\nTenant: ant")).toMatchObject({
    status: "unchanged",
  });
  expect(await put(collection, "lease.txt", "Terms.\n\nMore terms.\n\nTenant: bee")).toMatchObject({
    name: "lease (2).txt",
  });
  expect(found(collection, "ant")).toEqual(["lease.txt"]);
});

test("a revision replaces its namesake only if most wording is shared, and hands the old file back", async () => {
  const collection = await reopen(scratch());
  const lease = (rent) => `The tenant pays ${rent} a month, keeps the garden tidy and lights the lamp at dusk.`;
  await put(collection, "a.txt", lease(900));
  const { status, earlier } = await put(collection, "a.txt", lease(950), undefined, true);
  expect([status, await earlier.text()]).toEqual(["replaced", lease(900)]);
  expect(await put(collection, "a.txt", "Oil comes by boat.", undefined, true)).toEqual({
    name: "a (2).txt",
    status: "added",
  });
  expect(await put(collection, "copy.txt", lease(950), undefined, true)).toEqual({
    name: "a.txt",
    status: "duplicate",
  });
});

test("of a changed file only the changed passages are embedded, and the vectors are as if all were", async () => {
  const sections = Array.from(
    { length: 150 },
    (_, i) => `## Berth ${i}\n\nIt takes ${"long ".repeat(i % 7)}ships of class ${i}`,
  );
  const edits = fc.array(fc.tuple(fc.nat(149), fc.constantFrom("", "## New\n\nA crane", "## Other\n\nA shed")), {
    maxLength: 4,
  });
  const property = fc.property(edits, async (changes) => {
    const [folder, embedder, fresh] = [scratch(), countingEmbedder(), await reopen(scratch())];
    const changed = Object.assign([...sections], Object.fromEntries(changes));
    const first = await reopen(folder);
    await put(first, "a.md", sections.join("\n\n"), "/a.md");
    await first.embed(countingEmbedder());
    await put(first, "a.md", changed.join("\n\n"), "/a.md");
    const collection = await reopen(folder);
    await collection.embed(embedder);
    expect(embedder.count).toBe(changed.filter((section) => section && !sections.includes(section)).length);
    await put(fresh, "a.md", changed.join("\n\n"));
    await fresh.embed(embedder);
    const hits = (from) => from.index().search([], 200, Float32Array.of(1, 2, 3, 0));
    expect(hits(collection)).toEqual(hits(fresh));
  });
  await fc.assert(property, { numRuns: 15 });
});

test("a search keeps to the chosen documents, to the code that was asked for, and finds words without spaces", async () => {
  const collection = await reopen(scratch());
  const texts = {
    "a.txt": "Fault E-417: pump.",
    "b.txt": "Fault E-471: fan.",
    "c.txt": "灯台の猫は港にいます。",
    "d.txt": "แมวอยู่ที่ท่าเรือ",
  };
  for (const [name, text] of Object.entries(texts)) await put(collection, name, text);
  const search = (query, scope) =>
    collection
      .index(scope)
      .search(query, 5)
      .map(({ passage }) => passage.document);
  for (const code of ["E-417", "e417", "E\u2011417"]) expect(search(`fault ${code}`)).toEqual(["a.txt"]);
  expect(search("fault E-999")).toEqual([]);
  expect(search("fault", { documents: ["b.txt", "c.txt"] })).toEqual(["b.txt"]);
  expect(["猫", "灯台", "ท่าเรือ"].map((word) => search(word))).toEqual([["c.txt"], ["c.txt"], ["d.txt"]]);
  expect(() => search("fault", { documents: ["e.txt"] })).toThrow('no document named "e.txt"');
});

test("a long text is viewed in parts that hold all of it, and a passage opens its own", async () => {
  const collection = await reopen(scratch());
  await put(collection, "a.txt", Array.from({ length: 4000 }, (_, i) => `Berth ${i} is free today.`).join(" "));
  const record = collection.record("a.txt");
  const textOf = (view) => view.blocks.map(({ text }) => text).join("");
  const parts = Array.from({ length: viewOf(record, []).parts }, (_, i) => textOf(viewOf(record, [], i + 1)));
  expect([parts.length, parts.join("")]).toEqual([4, record.text]);
  for (const span of record.passages)
    expect(textOf(viewOf(record, [span]))).toContain(record.text.slice(span.start, span.end));
});

test("packed content comes back the same, whole and in any slice", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "é", "’", "𝄞", "\ufeff"), maxLength: 900, size: "max" });
  const optional = (name, value) => fc.record({ [name]: value }, { requiredKeys: [] });
  const span = (...parts) =>
    fc
      .tuple(fc.record({ start: fc.nat(1100), end: fc.nat(1100) }), optional("page", fc.integer({ min: 1 })), ...parts)
      .map((all) => Object.assign({}, ...all));
  const blocks = fc.array(
    span(fc.record({ kind: fc.constantFrom(...BLOCK_KINDS) }), optional("level", fc.constant(2))),
  );
  const passages = fc.array(span(fc.record({ title: fc.constantFrom("", "A", "B") }), optional("id", fc.string())));
  await fc.assert(
    fc.property(fc.record({ text, blocks, passages }), (content) => {
      const packed = packContent(content);
      expect(unpackContent(packed)).toEqual(content);
      for (const { start, end } of content.passages.filter(({ start, end }) => start <= end))
        expect(sliceText(packed.text, start, end)).toBe(content.text.slice(start, end));
    }),
  );
  expect(sliceText(packText(`\ud800${"a".repeat(300)}b`), 300, 302)).toBe("ab");
});

test("adding or removing a document reads and writes no other's records, and small ones are embedded together", async () => {
  const store = await openFolderStore(scratch());
  const collection = new Collection(store);
  for (let i = 0; i < 20; i++) await put(collection, `${i}.txt`, `Berth ${i} is free.`);
  const embedder = countingEmbedder();
  const embed = vi.spyOn(embedder, "embed");
  await collection.embed(embedder);
  expect(embed).toHaveBeenCalledTimes(1);
  const spies = ["get", "put", "delete", "all", "commit"].map((method) => vi.spyOn(store, method));
  await put(collection, "new.txt", "A crane.");
  const { id } = collection.details("new.txt");
  await collection.embed(embedder);
  await collection.remove("new.txt");
  const calls = spies
    .flatMap(({ mock }) => mock.calls.flatMap((call) => (Array.isArray(call[0]) ? call[0] : [call])))
    .filter(([table]) => !["imports", "learned"].includes(table));
  expect(new Set(calls.map(([, key]) => key))).toEqual(new Set([id, `${id}-0`]));
});

test("a refresh finds what another process added, embedded and removed", async () => {
  const folder = scratch();
  const [one, other] = [await reopen(folder), await reopen(folder)];
  for (const name of ["ant", "bee"]) await put(one, `${name}.txt`, name);
  await other.refresh();
  await one.remove("ant.txt");
  await put(one, "cat.txt", "cat");
  await one.embed(countingEmbedder());
  await other.refresh();
  expect(other.list()).toEqual(["bee.txt", "cat.txt"].map((name) => ({ name, passages: 1, embedded: 1 })));
  expect(["ant", "cat"].map((term) => found(other, term))).toEqual([[], ["cat.txt"]]);
});

test("an older store's index is built again once, and it opens even if that cannot be saved", async () => {
  const folder = scratch();
  cpSync("test/stores/format-2", folder, { recursive: true });
  const writesOnOpening = async (put) => {
    const store = await openFolderStore(folder);
    const spy = vi.spyOn(store, "put");
    if (put) spy.mockImplementation(put);
    const collection = new Collection(store);
    await collection.refresh();
    expect(found(collection, "gate")).toEqual(["house.md"]);
    return spy.mock.calls.length;
  };
  expect(await writesOnOpening(() => Promise.reject(new Error("read-only")))).toBe(1);
  expect([await writesOnOpening(), await writesOnOpening()]).toEqual([1, 0]);
});

test("a store of a newer format is refused", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "format"), `${STORE_FORMAT + 1}\n`);
  await expect(reopen(folder)).rejects.toThrow("newer Gainful");
});

test.each([1, 2])("a store of format %i opens whole, and takes what later formats add", async (format) => {
  const folder = scratch();
  cpSync(`test/stores/format-${format}`, folder, { recursive: true });
  await (await reopen(folder)).learned.confirm([{ question: "Which code?", answers: ["4471"] }]);
  const collection = await reopen(folder);
  expect(collection.list()).toEqual([{ name: "house.md", passages: 1, embedded: 1 }]);
  expect(found(collection, "gate")).toEqual(["house.md"]);
  expect(await collection.learned.answers()).toHaveLength(1);
  await expect(collection.original("house.md")).rejects.toThrow("Add the file again");
  const { text } = collection.record("house.md");
  await put(collection, "house.md", text, undefined, true);
  expect(collection.list()).toHaveLength(1);
  expect(await (await collection.original("house.md")).text()).toBe(text);
  await collection.remove("house.md");
  expect(readdirSync(join(folder, "cache"))).toEqual([]);
});
