import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { timed } from "../scale/timing.ts";
import type { Surface, WithSurface } from "./surface.ts";

const gainful = (...words: string[]) =>
  execFileSync(process.execPath, ["dist/node/gainful.js", ...words], { stdio: ["ignore", "ignore", "pipe"] });

/** Each time is a whole process, with opening the store and loading its models. */
const command: Surface = {
  read: (path) => timed(() => gainful("read", path)),

  async features({ fixture: { store, archive }, questions, documents, checked, scratch }, time) {
    const [labels, list] = [join(scratch, "labels.jsonl"), join(scratch, "questions.txt")];
    await writeFile(labels, JSON.stringify(checked));
    await writeFile(list, questions.grid.join("\n"));
    const runs = {
      start: ["list"],
      search: ["search", questions.short],
      "short answer": ["ask", questions.short],
      "long answer": ["ask", questions.long, "--length", "long"],
      check: ["check", "--labels", labels],
      summary: ["ask", `Summarise ${documents[0]}`],
      grid: ["grid", "--questions", list, ...documents.flatMap((name) => ["--in", name])],
      export: ["export", join(scratch, "out.gainful")],
    };
    for (const [feature, words] of Object.entries(runs)) await time(feature, () => gainful(...words, "--store", store));
    await time("import", () => gainful("import", archive, "--store", scratch));
  },
};

export const withCommand: WithSurface = (use) => use(command);
