import { basename } from "node:path";
import type { Page } from "@playwright/test";
import { ask } from "../../test/chromium.ts";
import { button, importArchive, openCollection, ready, shownAt, withApp } from "../scale/browser.ts";
import { timed } from "../scale/timing.ts";
import type { Surface, Time, WithSurface } from "./surface.ts";

const ANSWERED = ".answer[data-side=gain][aria-busy=false]";

async function view(page: Page, name: string, time: Time): Promise<void> {
  await time("view", async () => {
    await page.locator(".library").getByText(name, { exact: true }).dispatchEvent("click");
    await shownAt(page, ".sheet :is(article, img)");
  });
  await page.keyboard.press("Escape");
}

/** Times include Playwright's messages to the page, which take a few tens of milliseconds. */
const pageSurface = (page: Page, app: string): Surface => ({
  async read(path, more) {
    const name = basename(path);
    const ms = await timed(async () => {
      await page.locator("input[multiple]").setInputFiles(path);
      await shownAt(page, ".library");
    });
    await view(page, name, more);
    await button(page, `Remove ${name}`).click();
    await page.locator(".library").waitFor({ state: "detached" });
    await page.waitForTimeout(1000);
    return ms;
  },

  async features({ fixture: { archive }, questions, documents }, time) {
    await time("import", () => importArchive(page, archive));
    await page.goto("about:blank");
    await time("start", () => page.goto(app, { waitUntil: "commit" }).then(() => shownAt(page, ".library")));
    await ready(page);
    const answer = async (question: string, length: string, timer: Time, feature: string) => {
      await page.getByRole("radio", { name: length }).check();
      await timer(feature, () => ask(page, question).then(() => shownAt(page, ANSWERED)));
      await button(page, "New conversation").click();
      await page.waitForTimeout(1000);
    };
    await answer(questions.warmUp, "Long", async (_, job) => void (await job()), "");
    await answer(questions.short, "Short", time, "short answer");
    await answer(questions.long, "Long", time, "long answer");
    await answer(`Summarise ${documents[0]}`, "Auto", time, "summary");
    await view(page, documents[0]!, time);
    for (const name of documents) await page.getByRole("checkbox", { name: `Ask only in ${name}` }).check();
    await page.getByRole("link", { name: "Grid" }).click();
    await page.getByLabel("Questions, one a line").fill(questions.grid.join("\n"));
    await time("grid", async () => {
      await button(page, "Fill the grid").click();
      await shownAt(page, `.lab progress[value="${documents.length * questions.grid.length}"]`);
    });
    await button(page, /^Collection/).click();
    await time("export", () => Promise.all([page.waitForEvent("download"), button(page, /^Export$/).click()]));
  },
});

export const withPage: WithSurface = (use) =>
  withApp({}, async (page, app) => {
    await openCollection(page, "breadth", { empty: true });
    await ready(page);
    await use(pageSurface(page, app));
  });
