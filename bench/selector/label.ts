/**
 * Measures gains for questions that have no labels yet: `node bench/selector/label.ts DATA SOURCE:ROWS...`.
 * With `--paper`, by the paper's recipe. Each run uses one thread, so give different sources to runs side by side.
 */
import { parseArgs } from "node:util";
import { isTeachable, labelExample, worthMeasuring } from "../../src/train/label.ts";
import { dataFolder } from "../sets.ts";
import { appendLabels, exampleOf, openSource, readLabels } from "./data.ts";

const { values, positionals } = parseArgs({ options: { paper: { type: "boolean" } }, allowPositionals: true });
const [data, ...wanted] = positionals;
const recipe = values.paper ? "paper" : "gain";

for (const [source = "", rows] of wanted.map((argument) => argument.split(":"))) {
  const started = performance.now();
  const { engine, questions } = await openSource(dataFolder(data), source, 1);
  const labelled = await readLabels(recipe, source);
  let seen = 0;
  for await (const asked of questions) {
    if (++seen > Number(rows)) break;
    if (labelled.has(asked._id)) continue;
    const example = await exampleOf(engine, recipe, asked);
    if (recipe === "gain" && !isTeachable(example)) continue;
    const measured = recipe === "gain" ? worthMeasuring(example) : example;
    await appendLabels(recipe, source, asked._id, await labelExample(await engine.models.generator(), measured));
  }
  console.log(`${source}: ${Math.round((performance.now() - started) / 1000)} s`);
}
