import { join } from "node:path";
import { expect } from "@playwright/test";
import { build } from "vite";
import { test } from "./visit.ts";

test("labelling and distillation run in a worker", async ({ visit, host, folder }) => {
  const options = { configFile: false, logLevel: "error", base: "./", worker: { format: "es" } };
  await build({ ...options, root: "test/browser/training", build: { outDir: join(folder, "extra") } });
  const page = await visit([], `${host.origin}/extra/`);
  const result = await (await page.waitForFunction("globalThis.result", null, { timeout: 240_000 })).jsonValue();
  expect(result).toEqual({ answered: true, losses: Array(4).fill(expect.any(Number)) });
  expect(result.losses.at(-1)).toBeLessThan(result.losses[0] / 2);
});
