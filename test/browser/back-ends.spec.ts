import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { SMALL_GENERATOR } from "../../src/models/catalogue.ts";
import { MODEL_CACHE } from "../../src/node/paths.ts";
import { ask, chooseModels } from "../chromium.ts";
import { LONG } from "../long.ts";
import { answerOf, button, expectAccessible, storedRecords, test, textFile } from "./visit.ts";

const NOTES = textFile(
  "notes.md",
  `# Notes
## Ferry
The ferry to the island leaves from the east pier at noon on every weekday, and at ten on Saturdays, unless the wind is above force seven.
## Bakery
Bread is baked before dawn.`,
);

async function scoresOn(page, device) {
  await page.locator("input[multiple]").setInputFiles(NOTES);
  await ask(page, "When does the ferry leave on Saturdays?");
  await expect(page.getByRole("heading", { name: "Evidence by predicted gain" })).toBeVisible({ timeout: 200_000 });
  await page.getByRole("button", { name: "Settings" }).click();
  await expect(page.getByRole("dialog")).toContainText(`MiniLM on the ${device}`);
  await page.keyboard.press("Escape");
  const shown = await page.locator(".evidence-list dd").allTextContents();
  const [{ codes }] = await storedRecords(page, "vectors");
  return { scores: shown.map((text) => Number(text.replace("−", "-"))), codes };
}

async function runSpeedTest(page) {
  await button(page, "Settings").click();
  await page.getByRole("link", { name: "Test this device" }).click();
  await page.getByLabel("Graphics processor").selectOption("off");
  await expect(page.getByRole("cell", { name: "Passed" })).toHaveCount(3);
  await button(page, "Run the test").click();
  await expect(button(page, "Save the result")).toBeVisible();
  await expectAccessible(page);

  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Save the result").click()]);
  const { selfTests, figures, problem } = JSON.parse(await readFile(await saved.path(), "utf8"));
  expect(problem).toBeUndefined();
  expect(selfTests).toMatchObject(Array(3).fill({ device: "CPU", phase: "ready", notices: [] }));
  expect(Object.keys(figures)).toEqual(["embed", "rerank", "select", "ask", "generate"]);
  expect(figures.select.detail).toMatch(/^[34] of 4 right/);
  expect(figures.ask.detail).toMatch(/^[2-4] of 4 right/);
  await expect(page.getByRole("row", { name: /Indexing/ })).toContainText(
    `${Math.round(figures.embed.value)} passages/s`,
  );

  expect(await page.evaluate(() => indexedDB.databases())).toMatchObject([{ name: "gainful/default" }]);
  await page.getByRole("link", { name: "Back to Gainful" }).click();
  await expect(button(page, "Remove notes.md")).toBeVisible();
}

test("models come from a folder, WebGPU agrees with WASM, and a lost device steps down", async ({ visit }) => {
  test.setTimeout(500_000);
  const page = await visit({ args: ["--enable-unsafe-webgpu"], stocked: true, without: ["embedder", "selector"] });
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByLabel("Or take them from a folder").setInputFiles(join(MODEL_CACHE, "sentence-transformers"));
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: /^Load \d/ }).click();
  await expect(page.getByRole("alert")).toContainText("The folder has no config.json from cross-encoder");

  await page.reload();
  await page.getByRole("button", { name: /^Download/ }).click();
  // An emulated adapter is there, and is not preferred.
  const wasm = await scoresOn(page, "CPU");
  await expect(answerOf(page, "gain")).toBeVisible();
  await page.getByRole("button", { name: "Remove notes.md" }).click();
  await expect(page.getByText("Ask your own documents.")).toBeVisible();
  if (!LONG) return;

  await chooseModels(page, SMALL_GENERATOR.id, "any");
  // The embedder came from the folder, so its checkpoint is not here to be converted for the GPU.
  await page.getByRole("button", { name: "Download 92 MB" }).click();
  const gpu = await scoresOn(page, "GPU");
  expect(wasm.scores.length).toBeGreaterThanOrEqual(2);
  expect(gpu.scores).toEqual(wasm.scores.map((score) => expect.closeTo(score, 0)));
  const dot = (a, b) => a.reduce((total, x, i) => total + x * b[i], 0);
  expect(dot(gpu.codes, wasm.codes) / Math.hypot(...gpu.codes) / Math.hypot(...wasm.codes)).toBeGreaterThan(0.98);
  expect(gpu.codes).not.toEqual(wasm.codes);

  const worker = page.workers().find((each) => each.url().includes("onnx-webgpu"));
  await worker.evaluate(() => {
    const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function losing(...options) {
      this.destroy();
      return createCommandEncoder.apply(this, options);
    };
  });
  await ask(page, "Which pier does the ferry leave from?");
  await expect(page.getByText(/MiniLM failed on the GPU.*Now using MiniLM on the CPU/)).toBeVisible();
  await expect(answerOf(page, "gain")).toContainText("east");

  await test.step("the speed test runs apart from the collection, and saves its result", () => runSpeedTest(page));
});
