/** A new version of the app arrives at its host. */
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { addFiles, button, expectAccessible, test, textFile } from "./visit.ts";

/** The same app under another title. Its service worker lists the changed page under a new revision. */
function release(title) {
  return ({ url }, response) => {
    const name = url.replace("/tools/gainful/", "");
    if (name !== "offline.js" && name !== "index.html") return false;
    const text = readFileSync(`dist/app/${name}`, "utf8")
      .replace("<title>Gainful", `<title>${title}`)
      .replace(/\w+(?=","url":"index.html")/, title);
    return response.writeHead(200, { "Content-Type": name.endsWith("js") ? "text/javascript" : "text/html" }).end(text);
  };
}

test("a new version waits for the open tabs, takes over when asked, even offline, and keeps the documents", async ({
  visit,
  host,
}) => {
  const page = await visit();
  await addFiles(page, textFile("gate.txt", "The code is 4471."));
  await expect(page.getByText("1 document")).toBeVisible();

  await test.step("a host that has lost a file, and answers with its index page, spoils nothing", async () => {
    host.intercept = ({ url }, response) =>
      url.includes("/markdown-") && response.writeHead(200, { "Content-Type": "text/html" }).end("<p>Home");
    await addFiles(page, textFile("shed.md", "The shed is green."));
    await expect(page.getByText("Part of the app could not be loaded")).toBeVisible();
    await expect(page.getByText("shed.md was not added")).toBeVisible();
    host.intercept = undefined;
    await button(page, "Reload").click();
    await expect(page.getByText("Part of the app")).toHaveCount(0);
    await addFiles(page, textFile("shed.md", "The shed is green."));
    await expect(page.getByText("2 documents")).toBeVisible();
  });

  await test.step("one that cannot be fetched whole is not offered", async () => {
    host.intercept = (request, response) =>
      request.url.endsWith(".wasm") ? response.destroy() : release("Broken")(request, response);
    const ending = await page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      return new Promise((resolve) => installing.addEventListener("statechange", () => resolve(installing.state)));
    });
    expect(ending).toBe("redundant");
    await page.reload();
    await expect(page.getByText("2 documents")).toBeVisible();
    await expect(page).toHaveTitle("Gainful");
    await expect(button(page, "Update")).toHaveCount(0);
  });

  const other = await page.context().newPage();
  await other.goto(host.app);
  host.intercept = release("Next");
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await expect(page.getByText("A new version of Gainful is ready")).toBeVisible();
  await expectAccessible(page);
  host.close();
  await button(page, "Update").click();
  await expect(page.getByText("Close its other tabs first")).toBeVisible();
  await addFiles(other, textFile("fees.csv", "Ship,Fee\nTern,20"));
  await expect(page.getByText("3 documents")).toBeVisible();
  await other.close();
  await expect(async () => {
    await button(page, "Update")
      .click({ timeout: 1000 })
      .catch(() => {});
    await expect(page).toHaveTitle("Next", { timeout: 2000 });
  }).toPass({ timeout: 60_000 });
  await expect(page.getByText("3 documents")).toBeVisible();
});
