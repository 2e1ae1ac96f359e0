/** What the collections share: model packs and OCR languages. */
import { readModelPack, writeModelPack } from "../src/archive/model-pack.ts";
import { serve } from "../src/browser/bridge.ts";
import type { Task } from "../src/core/task.ts";
import { addLanguage, languageCodes, removeLanguage } from "../src/documents/ocr/languages.ts";
import type { ModelSpec } from "../src/models/catalogue.ts";
import type { ModelSource } from "../src/models/download.ts";
import type { ModelProgress } from "../src/models/prepare.ts";
import { browserFiles as files } from "../src/storage/browser-files.ts";

const alone = <Result>(job: () => Promise<Result>) => navigator.locks.request("gainful-models", job);

const supplies = {
  savePack: (source: ModelSource, models: ModelSpec[], task: Task<ModelProgress>) =>
    alone(() => new Response(writeModelPack(files, source, models, task)).blob()),
  loadPack: (pack: Blob, task: Task<ModelProgress>) => alone(() => readModelPack(files, pack, task)),
  languages: () => languageCodes(files),
  addLanguage: (file: File) => addLanguage(files, file.name, file),
  removeLanguage: (code: string) => removeLanguage(files, code),
};
export type Supplies = typeof supplies;

serve(supplies);
