import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { writeModelPack } from "../../src/archive/model-pack.ts";
import { EMBEDDER, HUB, RERANKER } from "../../src/models/catalogue.ts";
import { modelFiles } from "../../src/node/paths.ts";
import { ask } from "../chromium.ts";
import { makeDocx, makeEpub, makePptx, makeScan, makeXlsx, makeZip, paragraph, withScans } from "../file-makers.ts";
import { column, drawPdf } from "../pdf-maker.ts";
import { answerOf, button, expectAccessible, expectImported, storedRecords, test } from "./visit.ts";

const gainful = (...args) =>
  execFileSync("node", ["dist/node/gainful.js", ...args], { encoding: "utf8", stdio: "pipe" });
const lease = (rent) => `The tenant pays a rent of ${rent} pounds a month, keeps the garden tidy and lights the lamp.`;

async function add(page, files) {
  const listed = Object.entries(files).map(async ([name, content]) => ({
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(await new Blob([await content]).arrayBuffer()),
  }));
  await page.locator("input[multiple]").setInputFiles(await Promise.all(listed));
}

async function choose(page, name, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(file);
}

test("read what people have, show the page, and move the collection", async ({ visit, host, folder }) => {
  let page = await visit({ stocked: true, without: ["embedder", "selector"] });
  const documents = () => page.locator(".library details:not(.conversations) .name");

  await test.step("an import pauses, and goes on after the tab was closed", async () => {
    const scans = Array.from({ length: 7 }, (_, i) =>
      makeScan([`Locker ${i + 1} is opened with the number ${7100 + i}.`], 1),
    );
    const pdf = await withScans(await drawPdf([column(["Boots must be washed on arrival."])]), scans);
    await add(page, {
      "lease.docx": makeDocx(paragraph(lease(900))),
      "lockers.pdf": pdf.save(),
      "faults.xlsx": makeXlsx("Faults", [
        ["Code", "Part", "Hours"],
        ["E-471", "Fan", "2"],
        ["E-417", "Pump", "3"],
      ]),
      "talk.pptx": makePptx([{ title: "Tides", text: "Two a day" }]),
      "book.epub": makeEpub("Winds", ["<p>The wind is mostly west.</p>"]),
      "ferry.html": "<nav>Menu</nav><p>The ferry leaves at six.",
      "sign.png": makeScan(["Visitors must keep their dogs on a lead at all times."]),
      "safe.zip": makeZip({ "fees.csv": "Ship;Fee\nHeron;7,25\nTern;8,50" }, "tide"),
    });
    await expect(page.getByText(/Recognising the text of lockers.pdf, page [2-9]/)).toBeVisible();
    await button(page, "Pause").click();
    await expect(page.getByText("Paused. 7 files to go")).toBeVisible();
    expect((await storedRecords(page, "imports")).filter(({ lines }) => lines).length).toBeGreaterThan(0);
    await page.context().close();
    page = await visit();
    await expect(documents()).toHaveCount(7);
  });

  await test.step("a password is asked for", async () => {
    for (const [password, outcome] of [
      ["ebb", "The password is wrong"],
      ["tide", "8 documents"],
    ]) {
      await page.getByLabel("Password").fill(password);
      await button(page, "Unlock").click();
      await expect(page.getByText(outcome)).toBeVisible();
    }
    await expectImported(page);
    expect((await storedRecords(page, "imports")).filter(({ lines }) => lines)).toEqual([]);
    await expect(page.getByText("The password is wrong")).toBeHidden();
  });

  await test.step("a pack made in Node supplies the missing models", async () => {
    await writeFile(join(folder, "models.zip"), writeModelPack(modelFiles, HUB, [EMBEDDER, RERANKER], {}));
    await button(page, "Collections").click();
    await expect(page.getByText(/MB used, of/)).toBeVisible();
    await expectAccessible(page);
    await choose(page, "Load a model pack", join(folder, "models.zip"));
    await expect(page.getByText(/^Loaded all-MiniLM/)).toBeVisible();
    await button(page, "Close").click();
    await expect(page.getByText("Ready offline", { exact: true })).toBeVisible();
    expect(host.requests.filter((url) => url.startsWith("/models"))).toEqual([]);
  });

  await test.step("evidence opens on its scanned page, upright and highlighted where it stands", async () => {
    await ask(page, "What number opens locker 5?");
    await expect(answerOf(page, "gain")).toContainText("7104");
    await answerOf(page, "gain").getByRole("button", { name: "lockers.pdf, page 6" }).click();
    await expect(page.getByRole("img", { name: "Page 6" })).toBeVisible();
    const [picture, mark] = [
      await page.locator(".picture img").boundingBox(),
      await page.locator(".picture mark").boundingBox(),
    ];
    expect((mark.x - picture.x) / picture.width).toBeCloseTo(100 / 1200, 1);
    expect((mark.y - picture.y) / picture.height).toBeCloseTo(178 / 1200, 1);
    await page.getByRole("radio", { name: "Extracted text" }).check();
    await expect(page.locator(".sheet mark")).toHaveText("Locker 5 is opened with the number 7104.");
    await expectAccessible(page);
    await page.keyboard.press("Escape");
  });

  await test.step("a question keeps to the ticked document, and a row opens in clean text", async () => {
    await page.getByRole("checkbox", { name: "Ask only in faults.xlsx" }).check();
    await ask(page, "Which part has fault E-417?");
    await expect(answerOf(page, "gain").locator(".answer-text")).toContainText("Pump");
    await expect(page.locator(".evidence-list > li")).toHaveCount(1);
    await page.locator(".evidence-list > li p").click();
    await expect(page.locator(".sheet mark")).toContainText(["E-417; Part: Pump"]);
    await page.keyboard.press("Escape");
  });

  await test.step("a duplicate is noticed, and a changed file replaces its old version until told otherwise", async () => {
    await add(page, {
      "copy.docx": makeDocx(paragraph(lease(950))),
      "again.html": "<nav>Menu</nav><p>The ferry leaves at six.",
    });
    await expect(page.getByText("It is already here, as ferry.html")).toBeVisible();
    await add(page, { "lease.docx": makeDocx(paragraph(lease(975))) });
    await expect(page.getByText("It replaced its earlier version")).toBeVisible();
    await expect(documents()).toHaveCount(9);
    await button(page, "Keep both").click();
    await documents().getByText("lease (2).docx").click();
    await expect(page.locator(".sheet")).toHaveText(lease(900));
    await page.keyboard.press("Escape");
  });

  await test.step("an archive goes to the command and back, into another collection", async () => {
    const [fromPage, fromCommand, store] = ["page.gainful", "command.gainful", "store"].map((name) =>
      join(folder, name),
    );
    await expect(page.locator(".importing")).toBeHidden();
    await button(page, "Collections").click();
    const exporting = button(page.getByRole("dialog"), "Export").click();
    const [download] = await Promise.all([page.waitForEvent("download"), exporting]);
    await download.saveAs(fromPage);
    expect(gainful("import", fromPage, "--store", store)).toContain("10 documents added");
    expect(JSON.parse(gainful("list", "--json", "--store", store).split("\n")[0]).embedded).toBe(1);
    gainful("export", fromCommand, "--store", store);
    await page.getByLabel("Or start another").fill("Harbour");
    await button(page, "Create").click();
    await expect(documents()).toHaveCount(0);
    await choose(page, "Import an archive", fromCommand);
    await expect(page.getByText("10 documents added")).toBeVisible();
    await button(page, "Close").click();
    await documents().getByText("sign.png").click();
    await expect(page.getByRole("img", { name: "Page 1" })).toBeVisible();
    await page.keyboard.press("Escape");
  });

  await test.step("deleting leaves nothing", async () => {
    const databases = () => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name));
    page.on("dialog", (dialog) => dialog.accept());
    await button(page, "Collection: Harbour").click();
    await button(page, "Delete this collection").click();
    await expect.poll(databases).toEqual(["gainful/default"]);
    await expect(documents()).toHaveCount(10);
    await Promise.all([page.waitForEvent("load"), button(page, "Delete everything").click()]);
    await expect(button(page, "Download 1.6 GB")).toBeVisible();
    expect(await storedRecords(page, "originals")).toEqual([]);
  });
});
