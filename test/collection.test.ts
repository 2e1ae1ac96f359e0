import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { STORE_FORMAT } from "../src/core/storage.ts";
import { readDocument } from "../src/documents/read.ts";
import { Collection } from "../src/engine/collection.ts";
import { openFolderStore } from "../src/storage/folder-store.ts";
import { scratch } from "./fixtures.ts";

async function reopen(folder) {
  const collection = new Collection(await openFolderStore(folder));
  await collection.refresh();
  return collection;
}

const put = async (collection, name, text, origin) =>
  collection.put(name, await readDocument(name, new Blob([text]), {}), origin);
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
      return texts.map(() => Float32Array.of(1, 0, 0, 0));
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
  await collection.learned.saveRun({ documents: ["secret.txt"], lessons: ["swordfish"] });
  await collection.memo.values(items("early"), async () => ["swordfish"]);
  expect(storedFiles(folder)).toHaveLength(5);
  await collection.memo.values(items("late"), () => collection.remove("secret.txt").then(() => ["swordfish"]));
  expect(storedFiles(folder)).toEqual([`${STORE_FORMAT}\n`]);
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

test("a store of a newer format is refused", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "format"), `${STORE_FORMAT + 1}\n`);
  await expect(reopen(folder)).rejects.toThrow("newer Gainful");
});

test("a store of format 1 opens whole, and takes what format 2 adds", async () => {
  const folder = scratch();
  cpSync("test/stores/format-1", folder, { recursive: true });
  await (await reopen(folder)).learned.confirm([{ question: "Which code?", answers: ["4471"] }]);
  const collection = await reopen(folder);
  expect(collection.list()).toEqual([{ name: "house.md", passages: 1, embedded: 1 }]);
  expect(found(collection, "gate")).toEqual(["house.md"]);
  expect(await collection.learned.answers()).toHaveLength(1);
  await collection.remove("house.md");
  expect(readdirSync(join(folder, "cache"))).toEqual([]);
});
