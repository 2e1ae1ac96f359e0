/**
 * A first visit's script, and a returning user's first answer: `node bench/scale/opening.ts DATA [COLLECTION…]`, after
 * `bench/scale/page.ts` has made the collections.
 */
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium, type Page } from "@playwright/test";
import { median, sum } from "../../src/core/numbers.ts";
import { ask, findChromium } from "../../test/chromium.ts";
import { staticHost } from "../../test/static-host.ts";
import { dataFolder, readSet } from "../sets.ts";
import { button, emptyCache, openCollection, shownAt, withApp } from "./browser.ts";
import { show } from "./timing.ts";

const VISITS = 5;
const [data, ...chosen] = process.argv.slice(2);

/** Every script that the page and its workers fetch until it offers to download the models. */
async function firstScreen(): Promise<void> {
  const [host, browser] = [await staticHost(), await chromium.launch({ executablePath: findChromium() })];
  try {
    const page = await browser.newPage();
    await page.goto(host.app);
    await button(page, /^Download \d/).waitFor();
    const scripts = new Set(host.requests.filter((url) => /\.m?js$/.test(url)));
    const sizes = [...scripts].map((url) => gzipSync(readFileSync(url.replace("/tools/gainful", "dist/app"))).length);
    show({ name: "first screen", scripts: scripts.size, gzipKB: sum(sizes) / 1000 });
  } finally {
    await browser.close();
    host.close();
  }
}

/** The question is asked as soon as there is a box for it. */
async function firstAnswer(page: Page, app: string, question: string): Promise<number> {
  await page.goto("about:blank");
  await page.waitForTimeout(1500);
  await page.goto(app, { waitUntil: "commit" });
  await ask(page, question);
  return shownAt(page, ".answer[data-side=gain][aria-busy=false]");
}

await firstScreen();
const questions = (await readSet(dataFolder(data), "hotpotqa", "dev")).slice(0, VISITS);
await withApp({}, async (page, app) => {
  for (const name of chosen.length ? chosen : ["many-10000", "many-100000"]) {
    await openCollection(page, name);
    await emptyCache(page, name);
    const times: number[] = [];
    for (const { question } of questions) times.push(await firstAnswer(page, app, question));
    show({ name, firstAnswerMs: median(times), slowestMs: Math.max(...times) });
  }
});
