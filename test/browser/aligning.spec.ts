import { expect } from "@playwright/test";
import { ask } from "../chromium.ts";
import { answerOf, button, expectAccessible, storedRecords, test, textFile } from "./visit.ts";

const SLOW = { timeout: 200_000 };
const WHY = "Why is the gate locked at dusk?";

test("align for a few steps, reload, and answer with the adapter", async ({ visit, folder }) => {
  const page = await visit({ stocked: true });
  const section = page.getByRole("region", { name: "Align the answering model" });
  const go = (place) => page.getByRole("link", { name: place }).click();
  await page
    .locator("input[multiple]")
    .setInputFiles(textFile("gate.txt", "The gate is locked at dusk because sheep stray onto the road."));
  await expect(page.getByText("1 document")).toBeVisible();

  await test.step("it trains and plots, and a question is answered meanwhile", async () => {
    await go("Lab");
    await page
      .getByRole("region", { name: "Test it on your questions" })
      .locator("input[type=file]")
      .setInputFiles(textFile("own.csv", `question,answer\n${WHY},Sheep stray onto the road.`));
    await section.getByLabel("on the 1 question of own.csv").check();
    await button(page, "Align on these documents").click();
    await expect(section.getByText(/^Step 1: reward \d+%, KL/)).toBeVisible(SLOW);
    await go("Ask");
    await ask(page, "When is the gate locked?");
    await expect(answerOf(page, "gain")).toContainText("dusk");
    await go("Lab");
    await expect(section.getByText(/^Step 2/)).toBeVisible(SLOW);
    await button(page, "Pause aligning").click();
    await expect(section.getByText(/^Paused: training/)).toBeVisible();
    await expect(section.getByRole("img", { name: /^The reward/ }).locator("[aria-label=line] path")).toHaveCount(5);
    await expectAccessible(page);
  });

  await test.step("after a reload the run goes on to its end, and one question is too few to adopt it", async () => {
    await page.reload();
    await button(page, "Resume aligning").click();
    await expect(section.getByRole("status")).toContainText("too little to train and check", SLOW);
    const [{ adapter, on }] = await storedRecords(page, "learned");
    expect(on).toBe(false);
    const factors = Object.entries(adapter.tensors).filter(([name]) => name.includes("lora_B"));
    expect(factors.filter(([, { data }]) => data.some((value) => value !== 0))).toHaveLength(56);
  });

  await test.step("exported, forgotten and imported, it writes long answers after a reload", async () => {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export adapter").click()]);
    await download.saveAs(`${folder}/adapter.zip`);
    page.once("dialog", (dialog) => dialog.accept());
    await button(page, "Forget adapter").click();
    await expect(section.getByText("This collection has no adapter")).toBeVisible();
    await section.locator("input[type=file]").setInputFiles(`${folder}/adapter.zip`);
    await expect(section.getByLabel("Write long answers with the adapter")).toBeChecked();
    await page.reload();
    await go("Ask");
    await ask(page, WHY);
    await expect(answerOf(page, "gain").last()).toContainText(/sheep.*Written with this collection's adapter/s);
  });
});
