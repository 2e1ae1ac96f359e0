import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { TABLES } from "../../src/core/storage.ts";
import { CATALOGUE, hubPath, MODEL_FILES, SMALL_GENERATOR } from "../../src/models/catalogue.ts";
import { launch } from "../chromium.ts";
import { staticHost } from "../static-host.ts";
import { stockModels } from "./stock.ts";

/** The app's own files, and the models' in the hub's layout. Such an address has no room for anything of the user's. */
function isPlainFile(url, host) {
  const [, app, model] =
    /^(?:\/tools\/gainful\/(.*)|\/models\/(.*))$/.exec(url.replace(host.origin, "").replace(/#.*/, "")) ?? [];
  const models = CATALOGUE.flatMap((one) => MODEL_FILES.map((name) => hubPath(one, name)));
  return url.startsWith("blob:") || models.includes(model) || (app !== undefined && existsSync(join("dist/app", app)));
}

/** A static host, and a way to start Chromium on one profile. Any request but for a plain file fails the test. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "gainful-browser-"));
    await use(folder);
    rmSync(folder, { recursive: true, force: true });
  },
  host: async ({ folder }, use) => {
    const host = await staticHost({ "/extra": join(folder, "extra") });
    await use(host);
    host.close();
  },
  visit: async ({ host, folder }, use) => {
    const [contexts, requests, errors] = [[], [], []];
    /** With `stocked`, the profile starts with the small generator chosen, and with the models that `stockModels` gives. */
    await use(async ({ args = [], url = host.app, stocked = false, without = [] } = {}) => {
      const context = await launch(join(folder, "profile"), args);
      context.setDefaultTimeout(30_000);
      contexts.push(context);
      const [page] = context.pages();
      if (stocked) {
        await page.goto(`${host.app}icon.svg`);
        await stockModels(page, "/models", without);
        const preferences = JSON.stringify({ address: "/models", generator: SMALL_GENERATOR.id });
        await page.evaluate((value) => localStorage.setItem("gainful-preferences", value), preferences);
        host.requests.length = 0;
      }
      context.on("request", (request) => requests.push(request));
      context.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(error.error().message));
      await page.goto(url);
      return page;
    });
    for (const context of contexts) await context.close();
    const isOdd = (request) => !isPlainFile(request.url(), host) || request.method() !== "GET" || request.postData();
    expect(requests.filter(isOdd).map((request) => request.url())).toEqual([]);
    expect(errors).toEqual([]);
  },
});

export const button = (page, name) => page.getByRole("button", { name });
export const answerOf = (page, side) => page.locator(`.answer[data-side=${side}][aria-busy=false]`);
export const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** Every record of some tables by key, with bytes as text and other typed arrays as plain lists. */
export function storedTables(page, tables = TABLES) {
  return page
    .evaluate(async (names) => {
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(indexedDB.open("gainful/default"));
      const transaction = database.transaction(names);
      const read = async (store) => {
        const [keys, records] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
        return [store.name, Object.fromEntries(keys.map((key, i) => [key, records[i]]))];
      };
      const all = Object.fromEntries(await Promise.all(names.map((name) => read(transaction.objectStore(name)))));
      database.close();
      const plain = (array) => (array instanceof Uint8Array ? new TextDecoder().decode(array) : [...array]);
      return JSON.stringify(all, (_, value) => (ArrayBuffer.isView(value) ? plain(value) : value));
    }, tables)
    .then(JSON.parse);
}

export const storedRecords = async (page, table) => Object.values((await storedTables(page, [table]))[table]);

export const addFiles = (page, files) => page.locator("input[multiple]").setInputFiles(files);

/** Waits until no dropped file is left to read. */
export async function expectImported(page) {
  await expect(page.getByText(/files? to go/)).toHaveCount(0);
  await expect.poll(async () => (await storedRecords(page, "imports")).filter(({ name }) => name)).toEqual([]);
}

export async function importArchive(page, file) {
  await button(page, "Collections").click();
  await page.getByRole("dialog").locator("input[type=file]").first().setInputFiles(file);
}

/** Tab reaches every control on show, and whatever a click opens holds a control that does the same. */
async function expectReachable(page) {
  const watch = await page.evaluateHandle(() => {
    const [root, reached] = [document.querySelector("dialog[open]") ?? document, new Set([document.activeElement])];
    const controls = [...root.querySelectorAll("button, a[href], input, select, textarea, summary")].filter(
      (one) => one.checkVisibility() && !one.matches(":disabled, [type=radio]:not(:checked)"),
    );
    addEventListener("focusin", ({ target }) => reached.add(target));
    const mouseOnly = [...root.querySelectorAll(".opens")].filter(
      (one) => !one.closest("p, li").querySelector("button"),
    );
    const missed = () => [
      ...mouseOnly,
      ...controls.filter((one) => one.isConnected && !one.matches(":disabled") && !reached.has(one)),
    ];
    return { missed, count: controls.length, focused: document.activeElement };
  });
  const presses = 2 * (await watch.evaluate(({ count }) => count)) + 6;
  for (let i = 0; i < presses && (await watch.evaluate(({ missed }) => missed().length)); i++)
    await page.keyboard.press("Tab");
  expect(await watch.evaluate(({ missed }) => missed().map(({ outerHTML }) => outerHTML))).toEqual([]);
  await watch.evaluate(({ focused }) => focused.focus());
}

export async function expectAccessible(page) {
  await expectReachable(page);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode();
    // The schemes differ only in their colours.
    const { violations } = await (colorScheme === "dark"
      ? axe.withRules(["color-contrast", "link-in-text-block"])
      : axe
    ).analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  }
}
