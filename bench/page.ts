import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";

/** Passages a second, from choosing a file until all of it is read, indexed, embedded and stored. */
export async function timeAdding(page: Page, name: string, lines: string[]): Promise<number> {
  const timing = page.evaluate(() => {
    const { promise, resolve } = Promise.withResolvers<number>();
    let [started, indexing] = [0, false];
    document.addEventListener("change", () => (started = performance.now()), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      if (document.querySelector(".indexing")) indexing = true;
      else if (indexing) resolve(performance.now() - started);
    });
    observer.observe(document.body, { subtree: true, childList: true });
    return promise.finally(() => observer.disconnect());
  });
  await page
    .locator("input[multiple]")
    .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(lines.join("\n")) });
  return lines.length / ((await timing) / 1000);
}

/** Milliseconds from an action until the frame after something first matches. Timed inside the page. */
function timeUntil(page: Page, clicked: string, shown: string): Promise<number> {
  return page.evaluate(
    ({ clicked, shown }) => {
      const { promise, resolve } = Promise.withResolvers<number>();
      const [before, started] = [document.querySelector(shown), performance.now()];
      const observer = new MutationObserver(() => {
        const found = document.querySelector(shown);
        if (!found || found === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
      });
      observer.observe(document.body, { subtree: true, childList: true });
      document.querySelector<HTMLElement>(clicked)?.click();
      return promise;
    },
    { clicked, shown },
  );
}

/** Asks a new question, and flips the toggle while the other side is still being written. */
export async function timeQuestion(page: Page, question: string): Promise<{ firstWord: number; toggle: number }> {
  await page.getByRole("textbox", { name: "Question" }).fill(question);
  const firstWord = await timeUntil(page, ".ask-box [type=submit]", ".answer[data-side=gain] .answer-text");
  const toggle = await timeUntil(page, ".segmented [data-side=relevance] input", ".answer[data-side=relevance]");
  await page.locator(".answer[data-side=relevance][aria-busy=false]").waitFor();
  await page.getByRole("radio", { name: "Gain" }).check();
  // The next question arrives while the pseudo-passage is being written, as a quick reader's would.
  await page.locator(".memory").waitFor();
  return { firstWord, toggle };
}

/** The most memory that the tab's process, with all its workers, has held since it started. Linux only. */
export async function peakMegabytes(page: Page): Promise<number> {
  const session = await page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(async ({ id }) =>
      Number(/VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${id}/status`, "utf8").catch(() => ""))?.[1]),
    );
  return (Math.max(...(await Promise.all(peaks))) * 1024) / 1e6;
}
