import { serve } from "../src/browser/bridge.ts";
import type { Task } from "../src/core/task.ts";
import type { ModelSource } from "../src/models/download.ts";
import { type ModelProgress, prepare, type Recipe } from "../src/models/prepare.ts";
import { browserFiles } from "../src/storage/browser-files.ts";

const converter = {
  prepare: (source: ModelSource, recipe: Recipe, task: Task<ModelProgress>) =>
    prepare(browserFiles, source, recipe, task),
};
export type Converter = typeof converter;

serve(converter);
