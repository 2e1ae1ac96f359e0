import { join } from "node:path";
import { expect } from "@playwright/test";
import { SMALL_GENERATOR } from "../../src/models/catalogue.ts";
import { ask, chooseModels, launch } from "../chromium.ts";
import { makeScan } from "../file-makers.ts";
import { makePdf } from "../pdf-maker.ts";
import { allowingAll, DOWNLOAD_FAULTS, staticHost } from "../static-host.ts";
import { stockModels } from "./stock.ts";
import { addFiles, answerOf, button, expectAccessible, expectImported, test, textFile } from "./visit.ts";

const SECRET = "quillwort";

test("through failed downloads and a full visit, nothing leaves but requests for the app and its models", async ({
  host,
  folder,
}) => {
  const [source, outsider] = [await staticHost(), await staticHost()];
  const context = await launch(join(folder, "profile"));
  const traffic = [];
  const [page] = context.pages();
  await page.goto(`${host.app}icon.svg`);
  await stockModels(page, "/models", ["embedder", "selector"]);
  context.on("request", (request) => traffic.push(request));
  const markup = `<img src="${outsider.origin}/${SECRET}.png" onerror="document.title='run'"> ![x](${outsider.origin}/md.png) [y](${outsider.origin}/link)`;
  const NAME = `<b><img src=${SECRET}>.txt`;
  await page.goto(host.app);
  await chooseModels(page, SMALL_GENERATOR.id, "auto", `${source.origin}/models`);
  await addFiles(page, [
    textFile(NAME, `The ${SECRET} shed is closed in winter because its sign says ${markup} and the road floods.`),
    textFile(
      "page.html",
      `<link rel=stylesheet href="${outsider.origin}/a.css"><script src="${outsider.origin}/a.js"></script><p>The ${SECRET} pond is deep. ${markup}`,
    ),
    textFile("notes.md", `# Notes\n\nThe ${SECRET} gate is blue. ${markup}`),
    textFile("rules.pdf", await makePdf([`The code for the ${SECRET} safe is 4471.`])),
    textFile("scan.png", makeScan([`The ${SECRET} ferry leaves at noon.`])),
  ]);
  await expect(page.getByText("5 documents")).toBeVisible();
  await expectImported(page);

  await test.step("each failure of the source is named, and the question waits", async () => {
    await ask(page, `What is the code for the ${SECRET} safe?`);
    for (const [i, [message, fault]] of [...DOWNLOAD_FAULTS, [/./]].entries()) {
      source.intercept = (...exchange) => allowingAll(...exchange) ?? fault?.(...exchange);
      await button(page, i ? "Try again" : /^Download/).click();
      if (fault) await expect(page.getByRole("alert")).toContainText(message);
    }
    await expect(answerOf(page, "gain")).toContainText("4471");
    expect(source.headers.map(({ range }) => range)).toContain("bytes=50000-");
  });

  await test.step("markup stays text in names, answers, citations, the viewer and the grid", async () => {
    const expectInert = async () => {
      await expect(
        page.locator("#app :is(b, script, link, iframe, a[href^=http], img:not([src='icon.svg']))"),
      ).toHaveCount(0);
      await expect(page).toHaveTitle("Gainful");
    };
    await ask(page, `Why is the ${SECRET} shed closed in winter? <img src=x>`);
    await expect(answerOf(page, "gain")).toContainText(NAME);
    await expect(page.locator(".evidence-list")).toContainText(markup.slice(0, 30));
    await expect(page.getByText(/items met/)).toBeVisible();
    await expectInert();
    for (const name of [NAME, "notes.md", "page.html"]) {
      await page.locator(".library").getByRole("button", { name, exact: true }).click();
      await expect(page.locator(".sheet")).toContainText(SECRET);
      await expectInert();
      await page.keyboard.press("Escape");
    }
    await page.getByRole("link", { name: "Grid" }).click();
    await page.getByLabel("Questions, one a line").fill(`What colour is the ${SECRET} gate?`);
    await button(page, "Fill the grid").click();
    await expect(page.getByText("Filled 5 of 5 cells")).toBeVisible();
    await expectInert();
    await expectAccessible(page);
    await button(page, "Collections").click();
    await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Export", exact: true }).click(),
    ]);
    await expect(page.getByText("Ready offline", { exact: true })).toBeVisible();
  });

  await test.step("neither the browser's record nor the servers' has a word of the user's", async () => {
    const urls = traffic.map((request) => request.url());
    // Requests from nested workers are seen too, or this check would mean little.
    for (const name of ["model.safetensors", "traineddata"]) expect(urls).toContainEqual(expect.stringContaining(name));
    expect(traffic.filter((request) => request.method() !== "GET" || request.postData())).toEqual([]);
    expect(new Set(urls.map((url) => new URL(url).origin))).toEqual(new Set([host.origin, source.origin]));
    const seen = [urls, host.requests, host.headers, source.requests, source.headers];
    expect(JSON.stringify(seen)).not.toMatch(new RegExp(`${SECRET}|rules.pdf|\\?\\w+=`));
    expect(source.headers.filter(({ referer, cookie }) => referer || cookie)).toEqual([]);
  });

  await test.step("the policy lets a worker reach the source alone, and the page not even that", async () => {
    const reach = (url) =>
      fetch(url, { mode: "cors" }).then(
        () => true,
        () => false,
      );
    outsider.intercept = allowingAll;
    // The workers that hold the documents. Those of the kernels never return to their event loop.
    const workers = page.workers().filter((worker) => /engine|reader|onnx/.test(worker.url()));
    expect(workers.length).toBeGreaterThan(3);
    for (const thread of [page, ...workers]) {
      expect(await thread.evaluate(reach, outsider.origin)).toBe(false);
      expect(await thread.evaluate(reach, source.origin)).toBe(thread !== page);
    }
    expect(outsider.requests).toEqual([]);
  });
  await context.close();
  for (const server of [source, outsider]) server.close();
});
