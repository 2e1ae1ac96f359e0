import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { launch } from "../chromium.ts";
import { staticHost } from "../static-host.ts";

/** A static host, and a way to start Chromium on one profile. A request to any other origin fails the test. */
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
    await use(async (args = [], url = host.app) => {
      const context = await launch(join(folder, "profile"), args);
      context.setDefaultTimeout(30_000);
      contexts.push(context);
      context.on("request", (request) => requests.push(request.url()));
      context.on("weberror", (error) => errors.push(error.error().message));
      const [page] = context.pages();
      await page.goto(url);
      return page;
    });
    for (const context of contexts) await context.close();
    // Requests from nested workers are seen too, or this check would mean little.
    expect(requests).toContainEqual(expect.stringMatching(/model.safetensors|traineddata/));
    expect(requests.filter((url) => new URL(url).origin !== host.origin)).toEqual([]);
    expect(errors).toEqual([]);
  },
});

export const button = (page, name) => page.getByRole("button", { name });
export const answerOf = (page, side) => page.locator(`.answer[data-side=${side}][aria-busy=false]`);
export const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** Every record of a table, with bytes as text and other typed arrays as plain lists. */
export function storedRecords(page, table) {
  return page.evaluate(async (name) => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("gainful/default"));
    const records = await result(database.transaction(name).objectStore(name).getAll());
    database.close();
    const plain = (array) => (array instanceof Uint8Array ? new TextDecoder().decode(array) : [...array]);
    return JSON.parse(JSON.stringify(records, (_, value) => (ArrayBuffer.isView(value) ? plain(value) : value)));
  }, table);
}

export async function expectAccessible(page) {
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  }
}
