import { join } from "node:path";
import type { Page } from "@playwright/test";
import { showModelProgress } from "../../src/cli/output.ts";
import { at } from "../../src/core/lists.ts";
import { GENERATOR, HUB, modelsFor } from "../../src/models/catalogue.ts";
import { obtainModel } from "../../src/models/prepare.ts";
import { modelFiles } from "../../src/node/paths.ts";
import { chooseModels, launch } from "../../test/chromium.ts";
import { staticHost } from "../../test/static-host.ts";
import { WORK } from "../sets.ts";

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name });
export const ready = (page: Page) => page.getByText("Ready offline", { exact: true }).waitFor();

/** Drives the built app with its models loaded. The profile is kept, so that they are converted once. */
export async function withApp(mounts: Record<string, string>, use: (page: Page, app: string) => Promise<void>) {
  // A browser keeps storage by port.
  const host = await staticHost(mounts, 4751);
  const context = await launch(join(WORK, "scale", "profile"));
  try {
    context.setDefaultTimeout(600_000);
    const page = at(context.pages(), 0);
    page.on("dialog", (dialog) => dialog.accept());
    // The last build's service worker would go on serving the last build.
    const storage = { origin: host.origin, storageTypes: "service_workers,cache_storage" };
    await (await context.newCDPSession(page)).send("Storage.clearDataForOrigin", storage);
    await page.goto(host.app);
    await chooseModels(page, GENERATOR.id);
    await page.addLocatorHandler(button(page, /^Download \d/), async (download) => {
      for (const model of modelsFor(["english"], GENERATOR))
        await obtainModel(modelFiles, HUB, model, { report: showModelProgress });
      await download.click();
    });
    await ready(page);
    await use(page, host.app);
  } finally {
    await context.close();
    host.close();
  }
}

export async function openCollection(page: Page, name: string, { empty = false } = {}): Promise<void> {
  await button(page, /^Collection/).click();
  const open = async () => {
    await page.getByPlaceholder("Its name").fill(name);
    await button(page, "Create").click();
  };
  await open();
  if (empty) {
    await button(page, "Delete this collection").click();
    await open();
  }
  await button(page, "Close").click();
}

/** The page's clock, which starts at navigation, once an element has been drawn. */
export function shownAt(page: Page, selector: string): Promise<number> {
  return page.evaluate((selector) => {
    const { promise, resolve } = Promise.withResolvers<number>();
    const check = () => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    };
    const observer = new MutationObserver(check);
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    check();
    return promise;
  }, selector);
}

/**
 * The longest task of the page's thread during a job. Chromium reports none under 50 ms, which gives 0. Before it tells
 * the page of chosen files, it makes an object for each in the same task, and that part is given apart.
 */
export async function longestTask(page: Page, job: () => Promise<unknown>) {
  const watching = await page.evaluateHandle(() => {
    const seen = { tasks: [] as PerformanceEntry[], chosen: 0 };
    addEventListener("change", () => (seen.chosen ||= performance.now()), true);
    new PerformanceObserver((list) => seen.tasks.push(...list.getEntries().map((task) => task.toJSON()))).observe({
      type: "longtask",
    });
    return seen;
  });
  await job();
  const { tasks, chosen } = await watching.jsonValue();
  const choosing = tasks.find(({ startTime, duration }) => startTime < chosen && chosen < startTime + duration);
  const choosingMs = choosing ? chosen - choosing.startTime : 0;
  const durations = tasks.map((task) => task.duration - (task === choosing ? choosingMs : 0));
  return { longestTaskMs: Math.max(0, ...durations), choosingMs };
}

export async function importArchive(page: Page, archive: string): Promise<void> {
  await button(page, /^Collection/).click();
  await page.locator(".collections .actions input[type=file]").first().setInputFiles(archive);
  await page.getByText(/added, \d+ already here/).waitFor();
  await button(page, "Close").click();
}

/** Otherwise a question of an earlier run would be answered from the store. */
export async function emptyCache(page: Page, collection: string): Promise<void> {
  await page.evaluate((name) => {
    const { promise, resolve } = Promise.withResolvers<void>();
    const request = indexedDB.open(name);
    request.onsuccess = () => {
      request.result.transaction("cache", "readwrite").objectStore("cache").clear().onsuccess = () => resolve();
      request.result.close();
    };
    return promise;
  }, `gainful/${collection}`);
}
