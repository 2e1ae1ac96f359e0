import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Page } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

/** The system's Chromium, or else Playwright's own. */
export function findChromium(): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return [process.env.CHROMIUM ?? "", ...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

export function launch(profile: string, args: string[] = []) {
  return chromium.launchPersistentContext(profile, {
    executablePath: findChromium(),
    args: [...QUIET, ...args],
    viewport: { width: 1280, height: 860 },
  });
}

/** Points the app at the test host's models, as a user would. */
export async function chooseModels(page: Page, generator: string, gpu = "auto", address = "/models"): Promise<void> {
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByLabel("Download models from").fill(address);
  await page.getByLabel("Answering model").selectOption(generator);
  await page.getByLabel("Graphics processor").selectOption(gpu);
  await page.getByRole("button", { name: "Save" }).click();
}

export async function ask(page: Page, question: string): Promise<void> {
  await page.getByRole("textbox", { name: "Question" }).fill(question);
  await page.keyboard.press("Enter");
}
