/** Models and OCR languages as one zip archive, in the hub's layout, for a machine with no network. */
import { GainfulError } from "../core/errors.ts";
import type { Files } from "../core/storage.ts";
import type { Task } from "../core/task.ts";
import { checkLimit } from "../documents/limits.ts";
import { addedLanguages, addLanguage } from "../documents/ocr/languages.ts";
import { listZip } from "../documents/zip.ts";
import { CATALOGUE, hubPath, MODEL_FILES, type ModelSpec, shortName } from "../models/catalogue.ts";
import { type ModelSource, obtainFile } from "../models/download.ts";
import { type ModelProgress, obtainModel } from "../models/prepare.ts";
import { type Packed, zipStream } from "./zip-writer.ts";

export function writeModelPack(files: Files, source: ModelSource, models: ModelSpec[], task: Task<ModelProgress>) {
  async function* contents(): AsyncGenerator<Packed> {
    for (const model of models) {
      for (const [name, content] of Object.entries(await obtainModel(files, source, model, task))) {
        yield { path: hubPath(model, name), content, compress: false };
      }
    }
    for (const [code, content] of await addedLanguages(files)) yield { path: `ocr/${code}.traineddata`, content };
  }
  return zipStream(contents());
}

/** Stores the catalogued models of a pack, checked against their hashes, and its languages. It returns their names. */
export async function readModelPack(files: Files, pack: Blob, task: Task<ModelProgress> = {}): Promise<string[]> {
  const entries = await listZip(pack, (_, bytes) => checkLimit("collectionUnpacked", bytes));
  const found = new Set<string>();
  for (const model of CATALOGUE) {
    for (const name of MODEL_FILES) {
      const [path, total] = [hubPath(model, name), model.files[name].size];
      const entry = entries.find((one) => one.path === path && one.size === total);
      if (!entry) continue;
      found.add(shortName(model));
      const check = () => obtainFile(files, [], model, name, {});
      if (await check().catch(() => undefined)) continue;
      try {
        const writer = await files.writer(path);
        let done = 0;
        const write = async (bytes: Uint8Array) => {
          await writer.write(bytes, done);
          done += bytes.length;
          await task.report?.({ model: shortName(model), stage: "unpack", done, total });
        };
        await entry.pipeTo(new WritableStream({ write })).finally(writer.close);
        await check().catch((cause: unknown) => {
          throw new GainfulError("unreadable", `Its ${name} of ${model.id} fails its checksum. Make it again.`, cause);
        });
      } catch (error) {
        await files.remove(path);
        throw error;
      }
    }
  }
  for (const { path, size, blob } of entries.filter(({ path }) => path.startsWith("ocr/"))) {
    checkLimit("bytes", size);
    found.add(`OCR language ${await addLanguage(files, path, await blob())}`);
  }
  if (!found.size) throw new GainfulError("unreadable", "It is not a model pack for this version of Gainful.");
  return [...found];
}
