import { openAsBlob, readdirSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readModelPack, writeModelPack } from "../src/archive/model-pack.ts";
import { zipRecords } from "../src/archive/record-zip.ts";
import { CARRIED } from "../src/archive/schemas.ts";
import { exportCollection, importCollection, open } from "../src/index.ts";
import { EMBEDDER, HUB, hubPath } from "../src/models/catalogue.ts";
import { obtainModel } from "../src/models/prepare.ts";
import { modelFiles } from "../src/node/paths.ts";
import { diskFiles } from "../src/storage/disk-files.ts";
import { makeZip } from "./file-makers.ts";
import { scratch } from "./fixtures.ts";
import { makePdf } from "./pdf-maker.ts";

const file = (name, content) => ({ name, content: new Blob([content]) });
const archiveOf = ({ collection }) => new Response(exportCollection(collection)).blob();
const selector = (value) => ({ fingerprint: `${value}`, tensors: { w: { shape: [1], data: Float32Array.of(value) } } });

async function contents({ collection: { store } }) {
  const table = async (name) =>
    Promise.all((await store.keys(name)).sort().map(async (key) => [key, await store.get(name, key)]));
  return Promise.all(CARRIED.map(table));
}

async function filled() {
  const engine = await open({ store: scratch(), languages: "english" });
  await engine.add([
    file("notes.md", "The gate code is 4471."),
    file("shed.pdf", await makePdf(["The shed is green."])),
  ]);
  await engine.embed();
  await engine.rank("What is the gate code?");
  await engine.collection.conversations.record("Notes", {
    asked: "Summarise notes",
    answer: await engine.survey("Summarise notes"),
  });
  await engine.collection.learned.adopt(selector(1));
  await engine.collection.learned.confirm([{ question: "Which code?", answers: ["4471"] }]);
  return engine;
}

test("an archive carries every record unchanged, and a second import adds nothing", async () => {
  const [from, to] = [await filled(), await open({ store: scratch() })];
  const archive = await archiveOf(from);
  expect((await importCollection(to.collection, archive)).added.sort()).toEqual(["notes.md", "shed.pdf"]);
  expect(await importCollection(to.collection, archive)).toMatchObject({ added: [], present: 2 });
  const carried = await contents(to);
  expect(carried.filter(({ length }) => !length)).toEqual([]);
  expect(carried).toEqual(await contents(from));
  expect(to.list()).toEqual(from.list());
});

test("an import overwrites nothing, and what it brings under a new name is deleted with that name", async () => {
  const to = await open({ store: scratch() });
  await to.add([file("notes.md", "Buy oil.")]);
  await to.collection.learned.adopt(selector(2));
  expect(await importCollection(to.collection, await archiveOf(await filled()))).toMatchObject({ keptSelector: true });
  expect(await to.collection.learned.selector()).toEqual(selector(2));
  expect(await (await to.collection.original("notes.md")).text()).toBe("Buy oil.");
  expect(await to.collection.store.keys("cache")).not.toEqual([]);
  await to.remove("notes (2).md");
  expect(await to.collection.store.keys("cache")).toEqual([]);
});

test("an archive that is cut or altered is imported exactly or not at all", async () => {
  const from = await filled();
  const bytes = new Uint8Array(await (await archiveOf(from)).arrayBuffer());
  const property = fc.property(fc.noBias(fc.nat(bytes.length - 1)), fc.boolean(), async (place, cut) => {
    const store = scratch();
    const to = await open({ store });
    const damaged = new Blob([cut ? bytes.slice(0, place) : bytes.with(place, bytes[place] ^ 1)]);
    if (await importCollection(to.collection, damaged).catch((error) => void expect(error.code).toBeDefined())) {
      expect(await contents(to)).toEqual(await contents(from));
    } else expect(readdirSync(store)).toEqual([]);
  });
  await fc.assert(property);
});

test("hundreds of records cross in bundles, and a key that is a path is refused", async () => {
  const [from, to] = [await open({ store: scratch() }), await open({ store: scratch() })];
  for (let i = 0; i < 250; i++) await from.collection.store.put("originals", `k${i}`, Uint8Array.of(i));
  await importCollection(to.collection, await archiveOf(from));
  expect(await contents(to)).toEqual(await contents(from));
  const stray = zipRecords(async function* (table) {
    if (table === "originals") yield ["../up", Uint8Array.of(1)];
  });
  await expect(importCollection(to.collection, await new Response(stray).blob())).rejects.toThrow("damaged");
});

test("another zip, or an archive of a newer format, is refused", async () => {
  const { collection } = await open({ store: scratch() });
  await expect(importCollection(collection, await makeZip({ "a.txt": "x" }))).rejects.toThrow(
    "not an exported collection",
  );
  const newer = await makeZip({ "gainful-collection.json": '{"format":99}' });
  await expect(importCollection(collection, newer)).rejects.toThrow("newer Gainful");
});

test("an archive of format 3 opens whole", async () => {
  const engine = await open({ store: scratch() });
  await importCollection(engine.collection, await openAsBlob("test/stores/format-3.gainful"));
  expect(engine.list()).toEqual([{ name: "house.md", passages: 1, embedded: 1 }]);
  expect(await (await engine.collection.original("house.md")).text()).toContain("4471");
});

test("a model pack supplies a machine with no source, and a wrong file in it is not kept", async () => {
  const [folder, path] = [scratch(), hubPath(EMBEDDER, "config.json")];
  const files = diskFiles(folder);
  const wrong = await makeZip({ [path]: " ".repeat(EMBEDDER.files["config.json"].size) });
  await expect(readModelPack(files, wrong)).rejects.toThrow("checksum");
  expect(await files.list("")).toEqual([]);
  const pack = await new Response(writeModelPack(modelFiles, HUB, [EMBEDDER], {})).blob();
  expect(await readModelPack(files, pack)).toContain("all-MiniLM-L6-v2");
  expect((await obtainModel(files, [], EMBEDDER, {}))["model.safetensors"].size).toBe(90868376);
});
