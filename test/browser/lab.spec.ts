import { readdirSync, readFileSync } from "node:fs";
import { deserialize } from "node:v8";
import { expect } from "@playwright/test";
import { readAdapter } from "../../src/graphs/adapter.ts";
import { writeSafetensors } from "../../src/graphs/safetensors.ts";
import sample from "../../src/ui/sample.json" with { type: "json" };
import { ask } from "../chromium.ts";
import { LONG } from "../long.ts";
import { answerOf, button, expectAccessible, storedRecords, test, textFile } from "./visit.ts";

const SLOW = { timeout: 240_000 };
const upload = (page, section, file) =>
  page.getByRole("region", { name: section }).locator("input[type=file]").setInputFiles(file);

/** Questions that tuning holds out, by their hash. */
const HELD_OUT = [
  "Which town has the office of the Trust?,Kirkwall",
  "Which engine is the backup generator?,Halden K40",
  "Which filter cleans the water?,Aquila Seven",
  "What year was the Petrel built?,2018",
  "Where are spares kept?,blue locker",
  "How often must the cartridge be replaced?,90 days",
  "In which town was the Marigold built?,Buckie",
  "Who has the key to the medicine cabinet?,Ines Carvalho",
];

/** The shipped selector with its last layer faintly reversed, so that it picks the worst and a few steps can beat it. */
async function reversedSelector() {
  const { tensors } = await readAdapter(new Blob([readFileSync("public/selector/gain.safetensors")]));
  for (const name of ["classifier.weight", "features.weight"])
    tensors[name].data = tensors[name].data.map((weight) => -1e-4 * weight);
  return {
    name: "reversed.safetensors",
    mimeType: "",
    buffer: Buffer.from(await writeSafetensors(tensors).arrayBuffer()),
  };
}

/** A database as format 1 left it. */
async function storeFormat1(page) {
  const folder = "test/stores/format-1/documents";
  const record = deserialize(readFileSync(`${folder}/${readdirSync(folder)[0]}`));
  await page.evaluate((document) => {
    const request = indexedDB.open("gainful/default", 1);
    request.onupgradeneeded = () => {
      for (const table of ["vectors", "cache"]) request.result.createObjectStore(table);
      request.result.createObjectStore("documents").put(document, document.id);
    };
    return new Promise((resolve) => (request.onsuccess = () => resolve(request.result.close())));
  }, record);
}

test("compare methods, tune, reload and use the result", async ({ visit, host }) => {
  const page = await visit({ url: `${host.app}icon.svg`, stocked: true });
  await storeFormat1(page);
  await page.goto(host.app);

  await test.step("a collection of format 1 opens", async () => {
    await expect(page.getByText("house.md")).toBeVisible();
    await page
      .locator(".library input[multiple]")
      .setInputFiles(["partners.md", "equipment.md", "station-guide.md"].map((name) => `public/sample/${name}`));
    await expect(page.getByText("Ready offline", { exact: true })).toBeVisible(SLOW);
    await page.getByRole("link", { name: "Lab" }).click();
  });

  await test.step("the Lab scores, plots and exports", async () => {
    await upload(page, "Test it on your questions", textFile("wrong.csv", "a,b\n1,2"));
    await expect(page.getByRole("alert")).toContainText('wrong.csv: It has no column headed "question"');
    const rows = sample.questions.filter((_, i) => i !== 2).map(({ question, answer }) => `${question},${answer}`);
    await upload(page, "Test it on your questions", textFile("questions.csv", ["question,answer", ...rows].join("\n")));
    await button(page, "Run").click();
    await expect(page.getByText("Answered 1 of 3")).toBeVisible(SLOW);
    await button(page, "Pause").click();
    await button(page, "Resume").click();
    await expect(page.getByText("Answered 3 of 3")).toBeVisible(SLOW);
    const avg = async (side) => Number(await page.locator(`tr[data-side=${side}] td`).first().textContent());
    expect(await avg("gain")).toBeGreaterThan(await avg("relevance"));
    await expect(page.locator(".chart [aria-label=dot] path")).toHaveCount(9);
    await expect(page.locator(".outcomes")).toContainText(sample.questions[3].question);
    const saving = page.waitForEvent("download");
    await button(page, "Export as CSV").click();
    expect(readFileSync(await (await saving).path(), "utf8")).toContain("Scrabster,gain,win");
    await expectAccessible(page);
  });

  await test.step("tuning gives way to a question, and pauses over a reload", async () => {
    await upload(page, "Test it on your questions", textFile("known.csv", ["question,answer", ...HELD_OUT].join("\n")));
    await expect(page.getByText("known.csv: 8 questions")).toBeVisible();
    await button(page, "Keep these answers for tuning").click();
    await upload(page, "Tune the selector", await reversedSelector());
    await expect(page.getByText("In use: a selector tuned")).toBeVisible();
    await button(page, "Tune on these documents").click();
    await expect(page.getByText(/^Tuning: writing .*\([1-9]/)).toBeVisible(SLOW);
    await page.getByRole("link", { name: "Ask" }).click();
    await ask(page, "What is the code for the gate?");
    await expect(answerOf(page, "gain").locator(".answer-text")).toBeVisible();
    await page.getByRole("link", { name: "Lab" }).click();
    await button(page, "Pause tuning").click();
    await expect(page.getByText(/^Paused: /)).toBeVisible();
    await page.reload();
    await button(page, "Resume tuning").click();
    await expect(page.getByText(/^Tuning: /)).toBeVisible();
  });
  if (!LONG) return;

  const selectorInUse = async () => (await storedRecords(page, "learned")).find(({ tensors }) => tensors);

  await test.step("it trains, wins and is adopted", async () => {
    const outcome = page.getByText(/^Learned from|^There were too few/);
    await expect(outcome).toBeVisible(SLOW);
    expect(await outcome.textContent()).toContain("The tuned selector is now in use");
    await expect(
      page
        .getByRole("img", { name: /^The loss/ })
        .locator("circle")
        .nth(2),
    ).toBeVisible();
    expect((await selectorInUse()).tensors["classifier.weight"].data.some((weight) => Math.abs(weight) > 1e-4)).toBe(
      true,
    );
  });

  await test.step("after a reload its gains rank the evidence, until it is reset", async () => {
    const bestGain = async () => {
      await page.getByRole("link", { name: "Ask" }).click();
      await ask(page, sample.questions[1].question);
      await expect(answerOf(page, "gain")).toContainText(sample.questions[1].answer);
      return page.locator(".evidence-list .meter[data-side=gain] dd").first().textContent();
    };
    await page.reload();
    const tuned = await bestGain();
    await page.getByRole("link", { name: "Lab" }).click();
    page.once("dialog", (dialog) => dialog.accept());
    await button(page, "Reset").click();
    await expect(page.getByText("In use: the selector that Gainful ships with")).toBeVisible();
    expect(await selectorInUse()).toBeUndefined();
    await page.reload();
    expect(await bestGain()).not.toBe(tuned);
  });
});
