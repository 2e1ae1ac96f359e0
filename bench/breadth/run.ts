/** Times features on one surface, after a build: `node bench/breadth/run.ts DATA page|command|library formats|COLLECTION`. */
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { at } from "../../src/core/lists.ts";
import { lazy } from "../../src/core/task.ts";
import { open } from "../../src/index.ts";
import { realCorpus } from "../scale/corpus.ts";
import { fixture } from "../scale/fixture.ts";
import { show, timed } from "../scale/timing.ts";
import { dataFolder, WORK } from "../sets.ts";
import { withCommand } from "./command.ts";
import { madeFiles } from "./files.ts";
import { withLibrary } from "./library.ts";
import { withPage } from "./page.ts";
import type { Errand, Surface, WithSurface } from "./surface.ts";

const SURFACES: Record<string, WithSurface> = { page: withPage, command: withCommand, library: withLibrary };
/** About passages that every collection starts with. */
const QUESTIONS = {
  warmUp: "What is the Gacaca court?",
  short: "Which city was the Congress Street Grounds in?",
  long: "What is known about the pianist Maro Ajemian?",
  grid: ["Who composed the music?", "When was the company founded?"],
};
const [data, surfaceName = "", subject = "formats"] = process.argv.slice(2);

/** The usual size is read twice, so that loading its reader is left out where a surface keeps it loaded. */
async function formats(surface: Surface): Promise<void> {
  for (const { label, paths } of await madeFiles()) {
    const row = { surface: surfaceName, file: label, readMs: [] as number[], viewMs: [] as number[] };
    if (surfaceName !== "command") await surface.read(at(paths, 0), async (_, job) => void (await job()));
    for (const path of paths)
      row.readMs.push(await surface.read(path, async (_, job) => void row.viewMs.push(await timed(job))));
    show(row);
  }
}

async function errand(): Promise<Errand> {
  const made = await fixture(
    lazy(() => realCorpus(dataFolder(data))),
    subject,
  );
  const scratch = join(WORK, "breadth", "scratch");
  for (const folder of [scratch, join(made.store, "default", "cache")])
    await rm(folder, { recursive: true, force: true });
  await mkdir(scratch, { recursive: true });
  const { collection } = await open({ store: made.store });
  const documents = collection
    .list()
    .slice(0, 3)
    .map(({ name }) => name);
  const passages = collection.passages([at(documents, 0)]).slice(0, 3);
  const opening = (text: string) => text.split(/(?<=[a-z]\.) /)[0];
  return {
    fixture: made,
    questions: QUESTIONS,
    documents,
    checked: { text: passages.map(({ text }) => opening(text)).join(" "), passages: passages.map(({ id }) => id) },
    scratch,
  };
}

const withSurface = SURFACES[surfaceName];
if (!withSurface) throw new Error(`Name a surface: ${Object.keys(SURFACES).join(", ")}.`);
const given = subject === "formats" ? undefined : await errand();
await withSurface(async (surface) => {
  if (!given) return formats(surface);
  await surface.features(given, async (feature, job) =>
    show({ surface: surfaceName, collection: subject, feature, ms: await timed(job) }),
  );
});
