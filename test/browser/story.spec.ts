import { expect } from "@playwright/test";
import { SMALL_GENERATOR } from "../../src/models/catalogue.ts";
import sample from "../../src/ui/sample.json" with { type: "json" };
import { ask, chooseModels } from "../chromium.ts";
import { makePdf } from "../pdf-maker.ts";
import { answerOf, button, expectAccessible, storedRecords, test, textFile } from "./visit.ts";

const [{ question, answer }] = sample.questions;
const MARKUP = '<img src="/extra/leak.png">';

const titles = (page) => page.locator(".evidence-list h3").allTextContents();

test("add, ask, flip, measure, and do it again offline", async ({ visit, host }) => {
  let page = await visit();

  await test.step("a plain host gives threads, and nothing is downloaded unasked", async () => {
    await expect(button(page, "Download 1.6 GB")).toBeVisible();
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    const devtools = await page.context().newCDPSession(page);
    expect(await devtools.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
    await expectAccessible(page);
    await chooseModels(page, SMALL_GENERATOR.id);
  });

  await test.step("search works before any model", async () => {
    await button(page, "Load the sample").click();
    await button(page, question).click();
    await expect(page.getByRole("heading", { name: "Keyword matches" })).toBeVisible();
    await expect(page.locator(".evidence-list > li").first()).toBeVisible();
    expect(host.requests.filter((url) => url.startsWith("/models"))).toEqual([]);
  });

  await test.step("the question is kept through the download, and gain answers it", async () => {
    await button(page, "Download 1.1 GB").click();
    await expect(page.getByText(/^Downloading .* of \d+ MB/)).toBeVisible();
    await expect(answerOf(page, "gain").locator(".answer-text")).toContainText(answer);
    await expect(page.getByText("Ready offline", { exact: true })).toBeVisible();
    expect(host.requests.find((url) => url.startsWith("/models"))).toContain("MiniLM");
  });

  await test.step("the toggle changes the ranking and the answer", async () => {
    const byGain = await titles(page);
    await page.getByRole("radio", { name: "Gain" }).press("ArrowLeft");
    await expect(answerOf(page, "relevance").locator(".answer-text")).not.toContainText(answer);
    const byRelevance = await titles(page);
    expect(byRelevance[0]).not.toBe(byGain[0]);
    expect(byRelevance.toSorted()).toEqual(byGain.toSorted());
    await page.getByRole("radio", { name: "Side by side" }).check();
    await expect(page.locator(".answer")).toHaveCount(2);
    await expect(page.locator(".comparison path")).toHaveCount(byGain.length);
    await expect(page.getByRole("region", { name: "The model's memory" })).toContainText("Predicted gain");
  });

  await test.step("a known answer gives measured gains", async () => {
    await button(page, "I know the answer").click();
    await page.getByLabel("The right answer").fill(answer);
    await page.keyboard.press("Enter");
    await expect(page.getByText(`Measured for “${answer}”`)).toBeVisible();
    const texts = await page.locator(".meter[data-side=measured] dd").allTextContents();
    const gains = texts.map((text) => Number(text.replace("−", "-")));
    expect(gains).toHaveLength(await page.locator(".comparison path").count());
    expect(gains[0]).toBe(Math.max(...gains));
    await expectAccessible(page);
  });

  await test.step("it fits a phone", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    for (const name of ["Side by side", "Gain"]) {
      await page.getByRole("radio", { name }).check();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    }
    await expectAccessible(page);
  });

  await test.step("a long answer streams and can be stopped", async () => {
    await page.getByRole("radio", { name: "Long" }).check();
    await expect(page.locator(".answer[aria-busy=true] .answer-text")).toBeVisible();
    await page.getByRole("textbox", { name: "Question" }).press("Escape");
    await expect(answerOf(page, "gain")).toContainText("Stopped.");
  });

  const vectors = await storedRecords(page, "vectors");
  await page.context().close();
  host.close();
  page = await visit();

  await test.step("a cold start with no server has the index, and the seen answer", async () => {
    await expect(page.getByText("5 documents")).toBeVisible();
    await expect(page.getByText("Ready offline", { exact: true })).toBeVisible();
    expect(await storedRecords(page, "vectors")).toEqual(vectors);
    const cached = (await storedRecords(page, "cache")).length;
    await ask(page, question);
    await expect(answerOf(page, "gain")).toContainText(answer);
    await expect(page.getByRole("region", { name: "The model's memory" })).toContainText("Predicted gain");
    expect(await storedRecords(page, "cache")).toHaveLength(cached);
  });

  await test.step("offline, good files are read, a bad one is named, and markup stays text", async () => {
    const pdf = await makePdf([
      "# Visitors\nBoots must be washed on arrival.",
      "# Shed\nThe code for the tool shed is 4471.",
    ]);
    await page.locator(".library input[multiple]").setInputFiles([
      { name: "broken.pdf", mimeType: "application/pdf", buffer: Buffer.from("junk") },
      { name: "visitors.pdf", mimeType: "application/pdf", buffer: Buffer.from(pdf) },
    ]);
    await expect(page.getByText("broken.pdf was not added")).toBeVisible();
    await expect(page.getByText("6 documents")).toBeVisible();
    const { name, buffer } = textFile("paint.txt", `The tool shed is painted ${MARKUP} green.`);
    const dataTransfer = await page.evaluateHandle(
      ([file, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], file));
        return transfer;
      },
      [name, buffer.toString()],
    );
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await expect(page.getByText("7 documents")).toBeVisible();
    await ask(page, "What is the code for the tool shed?");
    await expect(answerOf(page, "gain")).toContainText(/4471.*visitors.pdf, page 2/);
    await expect(page.locator(".evidence-list")).toContainText(MARKUP);
  });

  await test.step("a removed document is gone from every table", async () => {
    const everything = async () =>
      JSON.stringify(await Promise.all(["documents", "cache", "imports"].map((table) => storedRecords(page, table))));
    expect(await everything()).toContain("is 4471");
    page.once("dialog", (dialog) => dialog.accept());
    await button(page, "Remove visitors.pdf").click();
    await expect(page.getByText("6 documents")).toBeVisible();
    expect(await everything()).not.toMatch(/is 4471|"4471|visitors.pdf/);
    expect(await storedRecords(page, "vectors")).toHaveLength(vectors.length + 1);
    expect(await storedRecords(page, "originals")).toHaveLength(6);
  });
});
