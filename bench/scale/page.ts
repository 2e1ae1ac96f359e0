/** Large collections in Chromium: `node bench/scale/page.ts DATA [few-100000 many-10000 …] [--only STEP]`, after a build. */
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Page } from "@playwright/test";
import { build } from "vite";
import { median } from "../../src/core/numbers.ts";
import { lazy } from "../../src/core/task.ts";
import { kernelsPlugin } from "../../src/kernels/compile.ts";
import { dataFolder, WORK } from "../sets.ts";
import { importArchive, longestTask, openCollection, ready, shownAt, withApp } from "./browser.ts";
import { realCorpus } from "./corpus.ts";
import { type Fixture, fixture } from "./fixture.ts";
import { show, timed } from "./timing.ts";

const ALL = ["few-10000", "few-100000", "many-10000", "many-100000"];
const PROBE = resolve(WORK, "scale", "probe");

const { values, positionals } = parseArgs({ options: { only: { type: "string" } }, allowPositionals: true });
const [data, ...chosen] = positionals;
const corpus = lazy(() => realCorpus(dataFolder(data)));

async function watched(page: Page, job: () => Promise<unknown>) {
  let ms = 0;
  const tasks = await longestTask(page, async () => (ms = await timed(job)));
  return { seconds: ms / 1000, ...tasks };
}

/** Until all are searchable by keywords, with the models loaded and the embedder at work. */
async function adding(page: Page, { files }: Fixture) {
  await ready(page);
  const session = await page.context().newCDPSession(page);
  const { result } = await session.send("Runtime.evaluate", {
    expression: `document.querySelector("input[multiple]")`,
  });
  const listed = `${files.length.toLocaleString("en")} documents`;
  return watched(page, async () => {
    await session.send("DOM.setFileInputFiles", {
      objectId: result.objectId,
      files: files.map((path) => resolve(path)),
    });
    const isListed = `document.querySelector(".library summary")?.textContent.includes("${listed}")`;
    await page.waitForFunction(isListed, null, { polling: 100 });
  });
}

/** The collection that is measured comes from an archive, which has its vectors. */
async function importing(page: Page, { archive }: Fixture) {
  await ready(page);
  return watched(page, () => importArchive(page, archive));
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

const does = (step: "add" | "import" | "measure") => (values.only ?? step) === step;

if (does("measure")) {
  const outputs = {
    base: "./",
    worker: { format: "es" as const, plugins: () => [kernelsPlugin()] },
    build: { outDir: PROBE, emptyOutDir: true },
  };
  await build({ configFile: false, logLevel: "error", root: join("bench", "scale", "probe"), ...outputs });
}
await withApp(does("measure") ? { "/probe": PROBE } : {}, async (page, app) => {
  for (const name of chosen.length ? chosen : ALL) {
    const made = await fixture(corpus, name);
    if (does("add")) {
      await openCollection(page, "adding", { empty: true });
      show({ name, step: "add", ...(await adding(page, made)) });
      await openCollection(page, "adding", { empty: true });
    }
    if (does("import")) {
      await openCollection(page, name, { empty: true });
      show({ name, step: "import", ...(await importing(page, made)) });
    }
    if (does("measure")) {
      await openCollection(page, name);
      show({ name, ...(await opening(page, app)), ...(await probing(page, app, name)) });
      await page.goto(app);
    }
  }
});
