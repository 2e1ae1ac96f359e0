/** Gets what the tests need: a browser, and the small models in the hub's layout. */
import { execSync } from "node:child_process";
import { showModelProgress } from "../src/cli/output.ts";
import { HUB, modelsFor, SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { obtainModel } from "../src/models/prepare.ts";
import { modelFiles } from "../src/node/paths.ts";
import { findChromium } from "./chromium.ts";

if (!findChromium()) {
  const debianAsRoot = process.getuid?.() === 0 && process.platform === "linux";
  const install = debianAsRoot
    ? "apt-get update -qq && apt-get install -y -qq chromium"
    : "npx playwright install chromium";
  console.log(`Chromium was not found (set CHROMIUM to its path). Running: ${install}`);
  execSync(install, { stdio: "inherit" });
}
for (const model of modelsFor(["english"], SMALL_GENERATOR)) {
  await obtainModel(modelFiles, HUB, model, { report: showModelProgress });
}
