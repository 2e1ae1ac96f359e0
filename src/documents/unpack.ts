import { GainfulError } from "../core/errors.ts";
import type { InputFile, Readers } from "../core/reading.ts";
import { checkFile, isClutter } from "./formats.ts";
import { checkLimit } from "./limits.ts";

/** What an archive and those inside it have come to so far. */
interface Totals {
  files: number;
  bytes: number;
}

async function* unpackWithin(file: InputFile, totals: Totals, depth: number): ReturnType<Readers["unpack"]> {
  if (checkFile(file.name, file.content.size) !== "zip") return yield file;
  checkLimit("archiveDepth", depth);
  const before = { ...totals };
  const check = (files: number, bytes: number) => {
    checkLimit("archiveFiles", (totals.files = before.files + files));
    checkLimit("archiveUnpacked", (totals.bytes = before.bytes + bytes));
  };
  const { listZip } = await import("./zip.ts");
  const entries = (await listZip(file.content, check, file.password)).filter(({ path }) => !isClutter(path));
  if (!entries.length) throw new GainfulError("empty", "The archive has no files to read.");
  for (const { path, size, blob } of entries) {
    const inside = path.split("/").filter((part) => !/^\.{0,2}$/.test(part));
    const [name, origin] = [file.name, file.origin].map((outer) => outer && [outer, ...inside].join("/"));
    try {
      checkFile(path, size);
      yield* unpackWithin({ ...file, name: name!, origin, content: await blob() }, totals, depth + 1);
    } catch (error) {
      yield { name: name!, error };
    }
  }
}

export const unpack: Readers["unpack"] = async function* (file) {
  try {
    yield* unpackWithin(file, { files: 0, bytes: 0 }, 1);
  } catch (error) {
    yield { name: file.name, error };
  }
};
