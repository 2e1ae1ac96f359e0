/**
 * Distils a gain adapter from the committed labels: `node bench/selector/gain.ts DATA`, or with `--paper` the adapter
 * of the paper's recipe. The other options make the variants that the figures compare, and need `--out FILE`.
 */
import { parseArgs } from "node:util";
import { seeded, shuffled } from "../../src/core/random.ts";
import { nodeModels } from "../../src/node/models.ts";
import { adapterFile } from "../../src/node/paths.ts";
import type { Lesson } from "../../src/train/distil.ts";
import { evidenceKey } from "../../src/train/label.ts";
import { gainLesson, MIX, scoredLesson } from "../../src/train/targets.ts";
import { dataFolder } from "../sets.ts";
import { exampleOf, labelledSources, openSource, readLabels } from "./data.ts";
import { save, train } from "./train.ts";

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  options: { paper: { type: "boolean" }, alpha: text, "gain-share": text, sharpness: text, questions: text, out: text },
  allowPositionals: true,
});
const recipe = values.paper ? "paper" : "gain";
const mix = {
  gainShare: Number(values["gain-share"] ?? MIX.gainShare),
  sharpness: Number(values.sharpness ?? MIX.sharpness),
  plain: values.alpha ? values.alpha === "0" : recipe === "gain" && MIX.plain,
};

const all: Lesson[] = [];
for (const source of await labelledSources(recipe)) {
  const { engine, questions } = await openSource(dataFolder(positionals[0]), source, 1);
  const labelled = await readLabels(recipe, source);
  for await (const asked of questions) {
    const labels = labelled.get(asked._id);
    if (labels?.answered) {
      const example = await exampleOf(engine, recipe, asked);
      const scored = example.candidates.flatMap(({ evidence, input }) => {
        const gain = labels.gains[evidenceKey(evidence)]?.[Number(mix.plain)];
        return gain === undefined ? [] : { input, gain };
      });
      all.push(recipe === "paper" ? scoredLesson(example.question, scored) : gainLesson(example, labels, mix));
    }
    if (labelled.delete(asked._id) && !labelled.size) break;
  }
}
const lessons = shuffled(all, seeded(0)).slice(0, Number(values.questions ?? Infinity));
console.log(`${lessons.length} of ${all.length} questions that pass the filter`);

// The paper draws groups of 16. Its two passes would be too few steps to change anything on a set this small.
const course =
  recipe === "paper"
    ? {
        lessons: lessons.map((lesson) => ({ ...lesson, group: { size: 16, rows: 12 } })),
        epochs: 10,
        rates: { network: 5e-4, features: 0 },
      }
    : { lessons, rates: { network: 1e-3, features: 4e-2 } };
await save(values.out ?? adapterFile(recipe), await train(nodeModels({ threads: 1 }), { job: "gain", ...course }));
