/** Gets what the tests need: a browser, and the small models, in the hub's layout and converted. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { showModelProgress } from "../src/cli/output.ts";
import { SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { nodeModels } from "../src/node/models.ts";
import { findChromium } from "./chromium.ts";

async function installChromium() {
  const debianAsRoot = process.getuid?.() === 0 && process.platform === "linux";
  const install = debianAsRoot
    ? "apt-get update -qq && apt-get install -y -qq chromium"
    : "npx playwright install chromium";
  console.log(`Chromium was not found (set CHROMIUM to its path). Running: ${install}`);
  const [status] = await once(spawn(install, { shell: true, stdio: "inherit" }), "exit");
  if (status !== 0) throw new Error("Chromium could not be installed. Install it yourself, and run the tests again.");
}

async function prepareModels() {
  const models = nodeModels({ generator: SMALL_GENERATOR.id, onProgress: showModelProgress });
  for (const name of ["embedder", "selector", "extractor", "judge", "generator"]) await models[name]();
}

await Promise.all([findChromium() ?? installChromium(), prepareModels()]);
