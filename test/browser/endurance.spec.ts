/** One profile, through crashed workers, many questions, and killed tabs. Set QUESTIONS and KILLS for more of each. */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { exportCollection, open } from "../../dist/node/index.js";
import { ask } from "../chromium.ts";
import { LONG } from "../long.ts";
import { expectWhole, kills, lease } from "../wholeness.ts";
import {
  addFiles,
  answerOf,
  button,
  expectAccessible,
  expectImported,
  importArchive,
  storedTables,
  test,
  textFile,
} from "./visit.ts";

const QUESTIONS = Number(process.env.QUESTIONS ?? (LONG ? 20 : 0));
const KILLS = kills(4);
const texts = [];

function leaseFile(name, rent) {
  texts.push(lease(name, rent));
  return textFile(`${name}.md`, texts.at(-1));
}

const leaseFiles = (prefix, count, rent) => Array.from({ length: count }, (_, i) => leaseFile(`${prefix}${i}`, rent));
const whole = async (page) => expectWhole(await storedTables(page), texts);
const workersOf = (page, name) => page.workers().filter((worker) => worker.url().includes(`/${name}-`));

async function ready(page) {
  await expect(page.getByText("Ready offline", { exact: true })).toBeVisible();
  return page;
}

async function expectAnswer(page, question, answer) {
  await ask(page, question);
  await expect(answerOf(page, "gain").locator(".answer-text")).toContainText(answer);
}

async function surviveWorkers(page) {
  const crash = (worker) => worker.evaluate(() => void setTimeout(() => reportError(new Error("a test's crash"))));
  await crash(workersOf(page, "engine")[0]);
  await expect(page.getByRole("alert")).toContainText(/A background worker crashed.*What was stored is safe/);
  await expectAccessible(page);
  await button(page, "Try again").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await ready(page);

  // A real allocation that fails, wherever a model's worker next makes an array.
  for (const worker of workersOf(page, "onnx-wasm"))
    await worker.evaluate(
      () => void (Float32Array.prototype.slice = () => new WebAssembly.Memory({ initial: 1, maximum: 1 }).grow(1)),
    );
  await ask(page, "When does Ann1 light the lamp?");
  await expect(page.getByRole("alert")).toContainText("This device ran out of memory. Close other tabs");
  await expect(async () => {
    await button(page, "Try again")
      .click({ timeout: 500 })
      .catch(() => {});
    await expect(answerOf(page, "gain").locator(".answer-text")).toContainText("dusk", { timeout: 1000 });
  }).toPass({ timeout: 90_000 });
  // A worker that has yet to fail would do so in a later step.
  await page.reload();
  await ready(page);

  await addFiles(page, leaseFile("Cyd", 700));
  await expect(button(page, "Remove Cyd.md")).toBeVisible();
  await crash(workersOf(page, "reader")[0]);
  await addFiles(page, leaseFile("Dee", 800));
  await expectAnswer(page, "When does Ann2 sweep the chimney?", "May");
  await expect(button(page, "Remove Dee.md")).toBeVisible();
  await whole(page);
}

/** The resident megabytes of the tab's process, which holds its workers too, once their garbage has been collected. */
async function residentMegabytes(page) {
  const threads = [page, ...["engine", "reader", "onnx-wasm"].flatMap((name) => workersOf(page, name))];
  // Channels between threads are freed at one end, and only then at the other.
  for (const thread of [...threads, ...threads])
    await thread.evaluate(() => gc({ execution: "async", flavor: "last-resort" }));
  await page.waitForTimeout(1000);
  const { processInfo } = await (await page.context().browser().newBrowserCDPSession()).send(
    "SystemInfo.getProcessInfo",
  );
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  return Math.max(...execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" }).match(/\d+/g)) / 1000;
}

/** The memory after each quarter of the questions. */
async function memoryOverQuestions(page) {
  const sizes = [];
  page.on("dialog", (dialog) => dialog.accept());
  for (let i = 1; i <= QUESTIONS; i++) {
    if (i % 5 === 1) {
      await addFiles(page, leaseFile(`Eve${i}`, 100 + i));
      await expect(button(page, `Remove Eve${i}.md`)).toBeVisible();
      if (i > 10) await button(page, `Remove Eve${i - 10}.md`).click();
    }
    await ask(page, i % 5 ? `When does Ann${i % 8} pay in year ${i}?` : `Why does Eve${i - 4} light the lamp at dusk?`);
    await expect(button(page, "Stop")).toHaveCount(0);
    await expect(answerOf(page, "gain").locator(".answer-text")).toBeVisible();
    if (i % (QUESTIONS / 4) === 0) sizes.push(await residentMegabytes(page));
  }
  return sizes;
}

/** Each starts a job, and gives a way to wait for its end and to do it again. `ms` is about how long it takes. */
const JOBS = {
  async import(page, round) {
    const files = leaseFiles("Bob", 40, 2000 + round);
    await addFiles(page, files);
    return { ms: 700, again: (next) => addFiles(next, files), expected: files.map(({ buffer }) => `${buffer}`) };
  },
  async removal(page) {
    page.once("dialog", (dialog) => dialog.accept());
    const name = await page.locator(".library li:has(input) .name").last().textContent();
    await button(page, `Remove ${name}`).dispatchEvent("click");
    return { ms: 30, mayLose: name };
  },
  async tuning(page) {
    await ready(page);
    await page.getByRole("link", { name: "Lab" }).click();
    await button(page, /^Tune on these documents|^Resume tuning/).click();
    return { ms: 14_000 };
  },
  async archive(page, round, folder) {
    const [engine, files] = [
      await open({ store: join(folder, `store-${round}`) }),
      leaseFiles(`Fay${round}x`, 120, 500),
    ];
    await engine.add(files.map(({ name, buffer }) => ({ name, content: new Blob([buffer]) })));
    const path = join(folder, `${round}.gainful`);
    writeFileSync(path, Buffer.from(await new Response(exportCollection(engine.collection)).arrayBuffer()));
    await importArchive(page, path);
    const again = (next) =>
      importArchive(next, path).then(() => expect(next.getByText(/added, \d+ already/)).toBeVisible());
    return { ms: 200, again, expected: files.map(({ buffer }) => `${buffer}`) };
  },
};

async function killed(page, url) {
  const crashed = page.waitForEvent("crash");
  (await page.context().newCDPSession(page)).send("Page.crash").catch(() => {});
  await crashed;
  const next = await page.context().newPage();
  await page.close();
  await next.goto(url);
  await expect(next.getByText(/^[\d,]+ documents/)).toBeVisible();
  return next;
}

test("the page outlasts its workers, many questions, and being killed", async ({ visit, host, folder }) => {
  test.setTimeout(200_000 + 10_000 * QUESTIONS + 30_000 * KILLS.length);
  let page = await visit({ args: ["--js-flags=--expose-gc"], stocked: true });
  await addFiles(page, leaseFiles("Ann", 8, 900));
  await ready(page);

  await test.step("a worker that crashes or runs out of memory is named, and replaced", () => surviveWorkers(page));

  if (QUESTIONS)
    await test.step("questions with imports between them leave memory flat", async () => {
      const sizes = await memoryOverQuestions(page);
      console.log(
        `Megabytes after each quarter of ${QUESTIONS} questions: ${sizes.map((size) => size.toFixed(1)).join(", ")}`,
      );
      expect(sizes.at(-1) - sizes[1]).toBeLessThan(0.05 * sizes[1]);
      page.removeAllListeners("dialog");
    });

  for (const [round, [job, share]] of KILLS.entries()) {
    await test.step(`${job}, killed ${share.toFixed(2)} of the way through`, async () => {
      const before = await whole(page);
      const { ms, again, expected = [], mayLose } = await JOBS[job](page, round, folder);
      await page.waitForTimeout(share * ms);
      page = await killed(page, host.app);
      await expectImported(page);
      const after = await whole(page);
      expect(Object.keys(after)).toEqual(
        expect.arrayContaining(Object.keys(before).filter((name) => name !== mayLose)),
      );
      const done = expected.filter((text) => Object.values(after).includes(text)).length;
      const notices = await page.getByText(/cut short/).allTextContents();
      if (process.env.KILLS) console.log(job, `${done} of ${expected.length}`, notices);
      if (done > 0 && done < expected.length) expect(notices).not.toEqual([]);
      await again?.(page);
      await expect.poll(async () => Object.values(await whole(page))).toEqual(expect.arrayContaining(expected));
      await page.keyboard.press("Escape");
      await expectImported(page);
    });
  }
  await page.getByRole("link", { name: "Ask" }).click();
  await expectAnswer(page, "When does Ann3 light the lamp?", "dusk");
});
