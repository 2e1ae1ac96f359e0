import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeOutput } from "../../src/cli/files.ts";
import { exportCollection, open } from "../../src/index.ts";
import { WORK } from "../sets.ts";
import { type Corpus, filesOf, replaying } from "./corpus.ts";

/** Passages in each of a collection's documents. */
const SHAPES: Record<string, (count: number) => number> = { few: (count) => count / 4, many: () => 20 };

/** An engine over a new store of the corpus's passages, with the vectors that they already have. */
export async function filled({ passages, embedder }: Corpus, store: string, count: number, passagesAFile: number) {
  await rm(store, { recursive: true, force: true });
  const [engine, files] = [await open({ store }), filesOf(passages, count, passagesAFile)];
  await engine.add(files);
  await engine.collection.embed(replaying(embedder, passages));
  return { engine, files };
}

/** One collection in three forms: its files, a store and an archive. It is kept between runs. */
export async function fixture(corpus: () => Promise<Corpus>, name: string) {
  const [shape = "", digits] = name.split("-");
  const [passagesAFile, count] = [SHAPES[shape], Number(digits)];
  if (!passagesAFile || !count) throw new Error(`A collection is named like few-10000 or many-10000, not ${name}.`);
  const folder = join(WORK, "scale", name);
  const [inputs, store, archive] = [join(folder, "files"), join(folder, "store"), join(folder, "all.gainful")];
  if (!existsSync(archive)) {
    const { engine, files } = await filled(await corpus(), store, count, passagesAFile(count));
    await mkdir(inputs, { recursive: true });
    for (const { name, content } of files) await writeOutput(join(inputs, name), content);
    await writeOutput(archive, exportCollection(engine.collection));
  }
  return {
    store,
    archive,
    files: (await readdir(inputs)).map((name) => join(inputs, name)),
  };
}

export type Fixture = Awaited<ReturnType<typeof fixture>>;
