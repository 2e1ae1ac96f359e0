import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { ask } from "../chromium.ts";
import { answerOf, button, expectAccessible, test, textFile } from "./visit.ts";

const FILES = {
  "cottage.txt":
    "The rent for the cottage is 900 pounds a month. The tenant is Ann Lee. Ann Lee was born in Wick.\n\n" +
    "The cottage is closed in winter because the road floods. The pipes would also freeze, since the cottage has no heating.",
  "renewal.txt": "The rent for the cottage is 950 pounds a month.",
  "landings.csv": "Ship,Port,Fee\nHeron,Wick,10\nTern,Oban,20.5\nAuk,Wick,5",
};

async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path(), "utf8");
}

test("cited answers, their rubric, a conversation and a grid", async ({ visit }) => {
  const page = await visit({ stocked: true });
  const answer = answerOf(page, "gain");
  await page.locator("input[multiple]").setInputFiles(Object.entries(FILES).map((file) => textFile(...file)));
  await expect(page.getByText("3 documents")).toBeVisible();

  await test.step("a why gets a long answer, whose citations show their quote and open their place", async () => {
    await ask(page, "Why is the cottage closed in winter?");
    const citation = answer.getByRole("button", { name: /^Source 1/ }).first();
    await expect(citation).toBeVisible({ timeout: 200_000 });
    await citation.hover();
    await expect(citation.locator(".quote")).toBeVisible();
    const quote = await citation.locator(".quote").getAttribute("data-quote");
    await citation.click();
    await expect(page.locator(".sheet mark")).toHaveText(quote);
    await page.keyboard.press("Escape");
  });

  await test.step("the rubric is shown and edited, keeps a house rule, and improving loses no reward", async () => {
    const rubric = page.getByRole("region", { name: "Rubric" });
    const reward = async () => Number(/reward (\S+)/.exec(await rubric.locator("summary").textContent())[1]);
    await rubric.getByText(/items met/).click();
    const before = await reward();
    await page.getByLabel("A new item").fill('Mentions "ferry"');
    await page.keyboard.press("Enter");
    await expect.poll(reward).toBeLessThan(before);
    await rubric.locator("li").last().getByLabel("House rule").click();
    await expect(rubric.locator("li").last().getByLabel("House rule")).toBeChecked();
    await expectAccessible(page);
    const edited = await reward();
    await button(page, "Improve this answer").click();
    await expect(rubric.getByRole("status")).toContainText(/raised the reward|None of four/);
    expect(await reward()).toBeGreaterThanOrEqual(edited);
  });

  await test.step("a follow-up stands alone, sources that disagree are shown, and silence is said", async () => {
    await ask(page, "Who is the tenant of the cottage?");
    await expect(answer.locator(".answer-text")).toContainText("Ann Lee");
    await ask(page, "Where was she born?");
    await expect(page.getByText(/^Searched for .*Ann Lee/)).toBeVisible();
    await expect(answer.locator(".answer-text")).toContainText("Wick");
    await ask(page, "What is the rent for the cottage?");
    await expect(answer.locator(".rivals blockquote")).toHaveCount(2);
    await ask(page, "Who painted the Mona Lisa?");
    await expect(answer).toContainText("Your documents do not answer this.");
    await expect(page.getByRole("heading", { name: "The nearest passages" })).toBeVisible();
  });

  await test.step("sums and summaries say what was read", async () => {
    await ask(page, "What is the total fee in Wick?");
    await expect(answer).toContainText(/15 .*all 3 rows/);
    await ask(page, "Summarise cottage.txt");
    await expect(answer).toContainText("Read all 1 passage of cottage.txt");
  });

  await test.step("the conversation is there after a reload, and exports with its citations", async () => {
    await expect(page.getByText("Earlier in this conversation (6)")).toBeVisible();
    await expect.poll(() => saved(page, "Export CSV")).toContain("Summarise");
    await page.reload();
    await page.getByText("Conversations").click();
    await page.locator(".conversations .name").click();
    await expect(page.locator(".thread article")).toHaveCount(7);
    expect(await saved(page, "Export Markdown")).toMatch(/\[\^1\]: cottage.txt: “/);
  });

  await test.step("the grid fills", async () => {
    await page.getByRole("link", { name: "Grid" }).click();
    await page.getByLabel("Questions, one a line").fill("What is the rent for the cottage?");
    await button(page, "Fill the grid").click();
    await expect(page.locator(".grid td")).toHaveText([/900/, "Not found", /950/]);
    expect(await saved(page, "Export CSV")).toContain("Not found");
    await expectAccessible(page);
  });
});
