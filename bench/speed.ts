/** Times Gainful beside its peers: `npm run bench -- [DATA]`. docs/speed.md has the options and the method. */
import { parseArgs } from "node:util";
import { showModelProgress } from "../src/cli/output.ts";
import { messageOf } from "../src/core/errors.ts";
import { GENERATOR, HUB, modelsFor } from "../src/models/catalogue.ts";
import { obtainModel } from "../src/models/prepare.ts";
import { modelFiles } from "../src/node/paths.ts";
import { app } from "./races/app.ts";
import { ceiling } from "./races/ceiling.ts";
import { generate } from "./races/generate.ts";
import { label } from "./races/label.ts";
import { search } from "./races/search-corpus.ts";
import { openTrack, type Race, type Row } from "./races/track.ts";
import { ask, embed, select } from "./races/transformers.ts";

const RACES: Record<string, Race> = { ceiling, embed, select, ask, generate, label, search, app };

const { values, positionals } = parseArgs({
  options: {
    json: { type: "boolean" },
    "no-vnni": { type: "boolean" },
    only: { type: "string" },
    scale: { type: "string", default: "1" },
  },
  allowPositionals: true,
});
const [data] = positionals;
const chosen = values.only?.split(",") ?? Object.keys(RACES);
if (!chosen.every((name) => Object.hasOwn(RACES, name)) || !(Number(values.scale) > 0)) {
  console.error(`--only takes some of ${Object.keys(RACES)}, and --scale a number above 0.`);
  process.exit(2);
}

function show({ name, ...fields }: Row): void {
  const round = (value: Row[string]) =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value;
  const rounded = Object.entries(fields).map(([key, value]) => [key, round(value)]);
  const text = `${name.padEnd(32)} ${rounded.map((pair) => pair.join(" ")).join(", ")}`;
  console.log(values.json ? JSON.stringify({ name, ...Object.fromEntries(rounded) }) : text);
}

console.error(
  data
    ? "Passages and questions are HotpotQA's."
    : "No data folder was given, so passages are made from the sentences of the sample handbook.",
);
for (const model of modelsFor(["english"], GENERATOR)) {
  await obtainModel(modelFiles, HUB, model, { report: showModelProgress });
}
// Playwright would close its browser and let the next race start another.
process.on("SIGTERM", () => process.exit(1));
const track = await openTrack(data, Number(values.scale), values["no-vnni"] ? ["--js-flags=--no-enable-avx-vnni"] : []);
for (const [name, race] of Object.entries(RACES).filter(([name]) => chosen.includes(name))) {
  try {
    for await (const row of race(track)) show(row);
  } catch (error) {
    console.error(`${name} could not be run: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
await track.close();
