import { type Command, Option } from "commander";
import { counted, megabytes } from "../core/amounts.ts";
import { GainfulError } from "../core/errors.ts";
import type { Languages } from "../core/models.ts";
import { addLanguage, languageCodes, removeLanguage } from "../documents/ocr/languages.ts";
import { ENCODERS, GENERATOR, GENERATORS, modelsFor } from "../models/catalogue.ts";
import { deleteCollection, listCollections } from "../node/collections.ts";
import { findSource } from "../node/model-source.ts";
import { modelFiles } from "../node/paths.ts";
import { openInput, writeOutput } from "./files.ts";
import { type CommonOptions, command, embedded, openEngine } from "./options.ts";
import { print, showModelProgress, status, warn } from "./output.ts";

const archives = () => import("../archive/collection-archive.ts");
const packs = () => import("../archive/model-pack.ts");

async function collections(options: CommonOptions & { delete?: string }): Promise<void> {
  if (options.delete !== undefined) await deleteCollection(options.delete, options.store);
  const rows = await listCollections(options.store);
  for (const row of rows) {
    print(options.json, row, `${row.name}: ${counted(row.documents, "document")}, ${megabytes(row.bytes)}`);
  }
  if (!rows.length) warn("There are no collections.");
}

async function exportTo(file: string, options: CommonOptions): Promise<void> {
  const engine = await openEngine(options);
  const documents = engine.list().length;
  if (!documents) throw new GainfulError("empty", "There are no documents to export.");
  await writeOutput(file, (await archives()).exportCollection(engine.collection));
  print(options.json, { file, documents }, `${file}: ${counted(documents, "document")}`);
}

async function importFrom(file: string, options: CommonOptions): Promise<void> {
  const [{ collection }, { importCollection }] = [await openEngine(options), await archives()];
  const report = ({ done, total }: { done: number; total: number }) =>
    status("Importing", `${Math.floor((100 * done) / total)}%`);
  const row = await openInput(file, (archive) => importCollection(collection, archive, { report }));
  print(options.json, row, `${file}: ${counted(row.added.length, "document")} added, ${row.present} already here`);
  if (row.keptSelector) warn("The collection has kept its own tuned selector.");
  if (row.keptAdapter) warn("The collection has kept its own adapter.");
}

async function pack(file: string, options: CommonOptions & { multilingual?: boolean }): Promise<void> {
  const generator = GENERATORS.find(({ id }) => id === (options.generator ?? GENERATOR.id));
  if (!generator)
    throw new GainfulError("usage", "A pack holds only the SmolLM2 generators. Copy another as a folder.");
  const models = modelsFor(options.multilingual ? ["english", "multilingual"] : ["english"], generator);
  const source = await findSource(options.models);
  await writeOutput(file, (await packs()).writeModelPack(modelFiles, source, models, { report: showModelProgress }));
  const ids = models.map(({ id }) => id);
  print(options.json, { file, models: ids }, `${file}: ${ids.join(", ")}`);
}

async function unpack(file: string, options: CommonOptions): Promise<void> {
  const { readModelPack } = await packs();
  const models = await openInput(file, (content) => readModelPack(modelFiles, content, { report: showModelProgress }));
  print(options.json, { file, models }, `Ready: ${models.join(", ")}`);
}

type LanguageOptions = CommonOptions & { search?: Languages; addOcr?: string; removeOcr?: string };

async function languages({ search, addOcr, removeOcr, ...options }: LanguageOptions): Promise<void> {
  if (addOcr) await openInput(addOcr, (content) => addLanguage(modelFiles, addOcr.replaceAll("\\", "/"), content));
  if (removeOcr) await removeLanguage(modelFiles, removeOcr);
  const engine = await openEngine({ ...options, languages: search });
  if (search) await embedded(engine);
  const row = { search: await engine.collection.languages(), ocr: ["eng", ...(await languageCodes(modelFiles))] };
  print(options.json, row, `Search models: ${row.search}\nOCR: ${row.ocr.join(", ")}`);
}

export function collectionCommands(program: Command): void {
  command(program, "collections", "list the collections, and the space that they take")
    .option("--delete <name>", "delete one, with all that it holds")
    .action(collections);
  command(program, "export <file>", "save the collection as one archive").action(exportTo);
  command(program, "import <file>", "add an exported collection to this one").action(importFrom);
  command(program, "pack <file>", "save the models, for a machine with no network")
    .option("--multilingual", "with the multilingual search models")
    .action(pack);
  command(program, "unpack <file>", "take the models from a pack").action(unpack);
  command(program, "languages", "show or change the languages of search and OCR")
    .addOption(new Option("--search <models>", "this collection's search models").choices(Object.keys(ENCODERS)))
    .option("--add-ocr <file>", "a Tesseract language, such as deu.traineddata")
    .option("--remove-ocr <code>", "an added language")
    .action(languages);
}
