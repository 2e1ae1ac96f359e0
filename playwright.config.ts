import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "test/browser",
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 90_000 },
  reporter: "list",
});
