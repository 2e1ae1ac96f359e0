import { constants, openAsBlob } from "node:fs";
import { access, realpath, stat } from "node:fs/promises";
import { basename, dirname, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { hasCode, messageOf } from "../core/errors.ts";
import type { Added, Engine } from "../engine/engine.ts";
import { filesUnder } from "../node/walk.ts";
import { type CommonOptions, command, embedded, openEngine } from "./options.ts";
import { print, warn } from "./output.ts";

/** A file is named by itself, and a folder's files by their path from that folder's name. */
async function expand(given: string): Promise<{ name: string; path: string }[]> {
  const path = resolve(given);
  const inside = await filesUnder(path).catch(() => undefined);
  if (!inside?.length) return [{ name: basename(path), path }];
  return inside.map((file) => ({ name: relative(dirname(path), file).replaceAll(sep, "/"), path: file }));
}

async function addFile(engine: Engine, name: string, path: string): Promise<Added[]> {
  const failed = (error: string): Added[] => [{ file: name, status: "failed", passages: 0, error }];
  try {
    await access(path, constants.R_OK);
  } catch (error) {
    return failed(`It could not be opened (${messageOf(error)}).`);
  }
  const entry = await stat(path);
  if (!entry.isFile())
    return failed(entry.isDirectory() ? "The folder has no files to read." : "It is not a regular file.");
  return engine.add([{ name, content: await openAsBlob(path), origin: await realpath(path) }]);
}

function passages(count: number): string {
  return `${count} ${count === 1 ? "passage" : "passages"}`;
}

async function add(paths: string[], options: CommonOptions): Promise<void> {
  const engine = await openEngine(options);
  for (const { name, path } of (await Promise.all(paths.map(expand))).flat()) {
    for (const row of await addFile(engine, name, path)) {
      const outcome =
        row.status === "duplicate" ? `the same as ${row.file}` : `${row.status}, ${passages(row.passages)}`;
      const line = `${row.status === "duplicate" ? name : row.file}: ${row.error ?? outcome}`;
      if (options.json || !row.error) print(options.json, row, line);
      for (const problem of row.error ? [row.error] : (row.warnings ?? [])) warn(`${row.file}: ${problem}`);
      if (row.error) process.exitCode = 1;
    }
  }
  await embedded(engine);
}

async function list(options: CommonOptions): Promise<void> {
  const documents = (await openEngine(options)).list();
  for (const row of documents) print(options.json, row, `${row.name}: ${passages(row.passages)}`);
  if (!documents.length) warn("There are no documents yet.");
}

async function remove(names: string[], options: CommonOptions): Promise<void> {
  const engine = await openEngine(options);
  for (const name of names) {
    try {
      const count = await engine.remove(name);
      print(options.json, { name, passages: count }, `${name}: removed, ${passages(count)}`);
    } catch (error) {
      if (!hasCode(error, "not-found")) throw error;
      warn(messageOf(error));
      process.exitCode = 1;
    }
  }
}

export function documentCommands(program: Command): void {
  command(program, "add <paths...>", "add files and folders").action(add);
  command(program, "list", "list the documents").action(list);
  command(program, "remove <names...>", "remove documents, with all that was computed from them").action(remove);
}
