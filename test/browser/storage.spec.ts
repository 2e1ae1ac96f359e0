/** Storage that is full, refused, evicted, shared with another tab, or newer than the app. None of it needs a model. */

import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { STORE_FORMAT } from "../../src/core/storage.ts";
import { SMALL_GENERATOR } from "../../src/models/catalogue.ts";
import { chooseModels } from "../chromium.ts";
import { forgeZip } from "../file-makers.ts";
import { expectWhole, lease } from "../wholeness.ts";
import {
  addFiles,
  button,
  expectAccessible,
  expectImported,
  importArchive,
  storedTables,
  test,
  textFile,
} from "./visit.ts";

const leases = (count, write) => Array.from({ length: count }, (_, i) => textFile(`${i}.md`, write(i)));
const textsOf = (files) => files.map(({ buffer }) => buffer.toString());
const FEW = leases(3, (i) => lease(`Tenant${i}`, 900));

async function withFew(visit) {
  const page = await visit();
  await addFiles(page, FEW);
  await expect(page.getByText("3 documents")).toBeVisible();
  await expectImported(page);
  return page;
}

const devtools = async (page, method, options) =>
  (await page.context().newCDPSession(page)).send(method, { origin: new URL(page.url()).origin, ...options });

test("full storage refuses a file and a model, loses nothing, and lets a document be removed", async ({ visit }) => {
  const page = await visit();
  // Chromium reads its allowance afresh only when it has used up the last, so this comes first.
  await expect(button(page, /^Download/)).toBeVisible();
  const { usage } = await devtools(page, "Storage.getUsageAndQuota");
  await devtools(page, "Storage.overrideQuotaForOrigin", { quotaSize: usage + 3e6 });
  const big = textFile("big.md", randomBytes(4e6).toString("base64").replaceAll("/", " "));
  await addFiles(page, FEW);
  await expect(page.getByText("3 documents")).toBeVisible();
  await addFiles(page, big);
  await expect(page.getByText(/big.md was not added. Storage is full/)).toBeVisible();
  await chooseModels(page, SMALL_GENERATOR.id);
  await button(page, /^Download/).click();
  await expect(page.getByRole("alert")).toContainText("Storage is full");
  await expectAccessible(page);
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Remove 0.md").click();
  await expect(page.getByText("2 documents")).toBeVisible();
  expect(Object.keys(expectWhole(await storedTables(page), textsOf(FEW))).sort()).toEqual(["1.md", "2.md"]);
});

test("refused storage is explained", async ({ visit, folder }) => {
  mkdirSync(join(folder, "profile/Default"), { recursive: true });
  const blocking = { profile: { default_content_setting_values: { cookies: 2 } } };
  writeFileSync(join(folder, "profile/Default/Preferences"), JSON.stringify(blocking));
  const page = await visit();
  await expect(page.getByRole("alert")).toContainText(/Storage could not be used.*Check that it is allowed/);
  await button(page, "Collections").click();
  await expectAccessible(page);
});

test("evicted storage is told, in the open tab and on the next visit, and a deleted collection is not", async ({
  visit,
}) => {
  const page = await withFew(visit);
  await devtools(page, "Storage.clearDataForOrigin", { storageTypes: "indexeddb,file_systems,cache_storage" });
  await expect(page.getByRole("alert")).toContainText("The browser has closed this site's storage");
  await button(page, "Reload").click();
  await expect(page.getByRole("alert")).toContainText("The browser has deleted this collection");
  await expectAccessible(page);
  await addFiles(page, FEW);
  await expect(page.getByText("3 documents")).toBeVisible();
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Collections").click();
  await button(page, "Delete this collection").click();
  await page.keyboard.press("Escape");
  await expect(button(page, "Load the sample")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("two tabs add, import and remove at once, and both show what is stored", async ({ visit }) => {
  const one = await withFew(visit);
  const other = await one.context().newPage();
  await other.goto(one.url());
  const words = (seed) => Array.from({ length: 12 }, (_, i) => `w${seed}x${i}`).join(" ");
  const [first, second] = ["a", "b"].map((side) => leases(30, (i) => words(side + i)));
  const house = "# House\n\nThe code for the garden gate is 4471. The café’s key is under the pot.\n";
  await expect(other.getByText("3 documents")).toBeVisible();
  other.once("dialog", (dialog) => dialog.accept());
  await Promise.all([
    addFiles(one, first).then(() => importArchive(one, "test/stores/format-4.gainful")),
    addFiles(other, second).then(() => button(other, "Remove 0.md").click()),
  ]);
  for (const page of [one, other]) await expect(page.getByText("63 documents")).toBeVisible();
  await expectImported(one);
  const texts = [...textsOf([...FEW.slice(1), ...first, ...second]), house];
  expect(Object.values(expectWhole(await storedTables(one), texts)).sort()).toEqual(texts.sort());
});

test("a newer format is refused untouched, in the tab that was open and in a new one", async ({ visit }) => {
  const page = await withFew(visit);
  const before = await storedTables(page);
  await page.evaluate((version) => {
    indexedDB.open("gainful/default", version).onsuccess = ({ target }) => target.result.close();
  }, STORE_FORMAT + 1);
  await expect(page.getByRole("alert")).toContainText("A newer Gainful has opened this collection");
  await button(page, "Reload").click();
  await expect(page.getByRole("alert")).toContainText("has been left untouched. Update Gainful");
  expect(await storedTables(page)).toEqual(before);
});

test("archives that are cut, wrong or leave their folder change nothing, and every format's own opens", async ({
  visit,
}) => {
  const page = await withFew(visit);
  const before = await storedTables(page);
  const refusals = [
    [readFileSync("test/stores/format-4.gainful").subarray(0, 2000), "It is damaged"],
    [forgeZip([{ path: "notes.txt" }]), "not an exported collection"],
    [forgeZip([{ path: "../up.cbor" }]), "leaves its folder"],
    ["test/stores/format-3.gainful", "1 document added"],
    ["test/stores/format-4.gainful", "1 document added"],
  ];
  for (const [file, message] of refusals) {
    await importArchive(page, typeof file === "string" ? file : textFile("bad.gainful", file));
    await expect(page.getByRole("dialog")).toContainText(message);
    await page.keyboard.press("Escape");
    if (typeof file !== "string") expect(await storedTables(page)).toEqual(before);
  }
});
