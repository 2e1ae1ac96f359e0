import { expect } from "@playwright/test";
import { ask } from "../chromium.ts";
import { button, expectImported, test, textFile } from "./visit.ts";

test("hundreds of small documents are listed a hundred at a time, and all are found after a reload", async ({
  visit,
}) => {
  const page = await visit();
  const names = page.locator(".library .name");
  // More than one reply from the database holds.
  const files = Array.from({ length: 510 }, (_, i) => textFile(`berth-${100 + i}.txt`, `It takes ship S${100 + i}.`));
  await page.locator("input[multiple]").setInputFiles(files);
  await expect(page.getByText("510 documents")).toBeVisible();
  await expectImported(page);

  await page.reload();
  await expect(page.getByText("510 documents")).toBeVisible();
  await expect(names).toHaveCount(100);
  await button(page, "Show more (410 left)").click();
  await expect(names.last()).toHaveText("berth-299.txt");
  await page.getByLabel("Filter by name").fill("609");
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Remove berth-609.txt").click();
  await expect(page.getByText("509 documents")).toBeVisible();
  await ask(page, "Where is S608?");
  await expect(page.locator(".evidence-list > li")).toHaveText([/It takes ship S608/]);
});
