import { openAsBlob } from "node:fs";
import { basename, join } from "node:path";
import { sourcesOf } from "../../src/answer/reply.ts";
import { writeOutput } from "../../src/cli/files.ts";
import {
  checkText,
  type Engine,
  exportCollection,
  grid,
  importCollection,
  open,
  wholePassage,
} from "../../src/index.ts";
import { timed } from "../scale/timing.ts";
import { WORK } from "../sets.ts";
import type { Surface, WithSurface } from "./surface.ts";

const library: Surface = {
  async read(path, more) {
    const engine = await open({ store: join(WORK, "breadth", "store") });
    const [name, content] = [basename(path), await openAsBlob(path)];
    const ms = await timed(() => engine.add([{ name, content }]));
    await more("view", () => (engine.view(name).paged ? engine.draw(name, 1) : undefined));
    await engine.remove(name);
    return ms;
  },

  async features({ fixture: { store, archive }, questions, documents, checked, scratch }, time) {
    let engine!: Engine;
    await time("start", async () => (engine = await open({ store })));
    const [first] = documents as [string];
    const passages = engine.collection.passages([first]).filter(({ id }) => checked.passages.includes(id));
    const sources = sourcesOf(passages.map(wholePassage));
    await engine.ask(questions.warmUp, { length: "long" });
    await engine.models.judge();
    await time("search", () => engine.search(questions.short));
    await time("short answer", () => engine.ask(questions.short));
    await time("long answer", () => engine.ask(questions.long, { length: "long" }));
    await time("check", () => checkText(engine, checked.text, sources));
    await time("summary", () => engine.ask(`Summarise ${first}`));
    await time("grid", async () => {
      for await (const _ of grid(engine, questions.grid, { documents }));
    });
    await time("view", () => engine.view(first));
    await time("export", () => writeOutput(join(scratch, "out.gainful"), exportCollection(engine.collection)));
    const { collection } = await open({ store: scratch });
    await time("import", async () => importCollection(collection, await openAsBlob(archive)));
  },
};

export const withLibrary: WithSurface = (use) => use(library);
