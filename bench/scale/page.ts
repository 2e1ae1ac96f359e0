/** Large collections in Chromium: `tsx bench/scale/page.ts DATA [few-100000 many-10000 …] [--again]`, after a build. */
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Page } from "@playwright/test";
import { build } from "vite";
import { median } from "../../src/core/numbers.ts";
import { lazy } from "../../src/core/task.ts";
import { dataFolder, WORK } from "../sets.ts";
import { button, importArchive, longestTask, openCollection, ready, shownAt, withApp } from "./browser.ts";
import { realCorpus } from "./corpus.ts";
import { type Fixture, fixture } from "./fixture.ts";
import { show, timed } from "./timing.ts";

const ALL = ["few-10000", "few-100000", "many-10000", "many-100000"];
const PROBE = resolve(WORK, "scale", "probe");

/** `again` measures the collections of the last run, without importing them. */
const { values, positionals } = parseArgs({ options: { again: { type: "boolean" } }, allowPositionals: true });
const [data, ...chosen] = positionals;
const corpus = lazy(() => realCorpus(dataFolder(data)));

/** The files are added while the real embedder works on them. The archive then brings the vectors that are missing. */
async function importing(page: Page, { files, archive }: Fixture) {
  let addSeconds = 0;
  const longestTaskMs = await longestTask(page, async () => {
    addSeconds = await timed(async () => {
      await page.locator("input[multiple]").setInputFiles(files);
      await page.locator(".library summary", { hasText: `${files.length.toLocaleString("en")} documents` }).waitFor();
    });
    await button(page, "Pause").click();
    await importArchive(page, archive);
  });
  return { addSeconds: addSeconds / 1000, longestTaskMs };
}

/** From navigation until the documents are listed, by when all of them can be searched. */
async function opening(page: Page, app: string) {
  const times: number[] = [];
  for (let round = 0; round < 5; round++) {
    await page.goto("about:blank");
    await page.waitForTimeout(1000);
    await page.goto(app, { waitUntil: "commit" });
    times.push(await shownAt(page, ".library"));
  }
  return { openMs: median(times), slowestOpenMs: Math.max(...times) };
}

async function probing(page: Page, app: string, name: string) {
  await page.goto(new URL("/probe/", app).href);
  const session = await page.context().newCDPSession(page);
  const megabytes = async () => {
    await session.send("HeapProfiler.collectGarbage");
    await page.waitForTimeout(500);
    const { usedSize, backingStorageSize, embedderHeapUsedSize } = await session.send("Runtime.getHeapUsage");
    return (usedSize + backingStorageSize + embedderHeapUsedSize) / 1e6;
  };
  const before = await megabytes();
  await page.evaluate((collection) => scaleProbe.open(collection), name);
  const memoryMB = (await megabytes()) - before;
  const { questions, passages } = await corpus();
  const files = Array.from({ length: 15 }, (_, i) => ({
    name: `note-${i}.txt`,
    text: passages.slice(20 * i, 20 * i + 20).reduce((whole, { text }) => `${whole}${text}\n\n`, ""),
  }));
  return {
    memoryMB,
    ...(await page.evaluate((all) => scaleProbe.search(all), questions)),
    ...(await page.evaluate((all) => scaleProbe.change(all), files)),
  };
}

await build({
  configFile: false,
  logLevel: "error",
  root: join("bench", "scale", "probe"),
  base: "./",
  worker: { format: "es" },
  build: { outDir: PROBE, emptyOutDir: true },
});
await withApp({ "/probe": PROBE }, async (page, app) => {
  for (const name of chosen.length ? chosen : ALL) {
    const made = await fixture(corpus, name);
    await openCollection(page, name, { empty: !values.again });
    if (!values.again) show({ name, ...(await importing(page, made)) });
    show({ name, ...(await opening(page, app)), ...(await probing(page, app, name)) });
    await page.goto(app);
    await ready(page);
  }
});
