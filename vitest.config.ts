import { defineConfig } from "vitest/config";
import { isFromPdfJs } from "./src/node/stray-rejections.ts";

export default defineConfig({
  test: {
    include: ["test/*.test.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    onUnhandledError: (error) => !isFromPdfJs(error),
  },
});
