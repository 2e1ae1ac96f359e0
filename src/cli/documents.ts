import { realpath } from "node:fs/promises";
import { basename, dirname, relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { type Added, failure } from "../collection/importing.ts";
import { counted } from "../core/amounts.ts";
import { hasCode, messageOf } from "../core/errors.ts";
import type { Reading, ReadProgress } from "../core/reading.ts";
import { isClutter } from "../documents/formats.ts";
import type { Engine } from "../engine/engine.ts";
import { nodeReaders } from "../node/readers.ts";
import { filesUnder } from "../node/walk.ts";
import { whileAdding } from "./cut-short.ts";
import { openFile, openInput } from "./files.ts";
import { type CommonOptions, command, embedded, openEngine } from "./options.ts";
import { askPassword, print, showProgress, warn } from "./output.ts";

type ReadingOptions = CommonOptions & { password?: string };

/** A file is named by itself, and a folder's files by their path from that folder's name. */
async function expand(given: string): Promise<{ name: string; path: string }[]> {
  const path = resolve(given);
  const inside = (await filesUnder(path).catch(() => [])).filter((file) => !isClutter(basename(file)));
  if (!inside.length) return [{ name: basename(path), path }];
  return inside.map((file) => ({ name: relative(dirname(path), file).replaceAll(sep, "/"), path: file }));
}

function showPages({ file, stage, done, total }: ReadProgress & { file: string }): void {
  showProgress(`${stage === "ocr" ? "Recognising" : "Reading"} the pages of ${file}`, done, total);
}

/** A password that was typed is tried on the later files too. */
async function addFile(engine: Engine, name: string, path: string, options: ReadingOptions): Promise<Added[]> {
  try {
    const file = { name, content: await openFile(path), origin: await realpath(path) };
    let rows = await engine.add([{ ...file, password: options.password }], { onPages: showPages });
    for (let locked: Added | undefined; (locked = rows.find((row) => row.locked));) {
      const password = await askPassword(locked.file);
      if (!password) break;
      options.password = password;
      const again = await engine.add([{ ...file, password }], { onPages: showPages });
      rows = again.length === rows.length ? rows.map((row, i) => (row.locked ? again[i]! : row)) : again;
    }
    return rows;
  } catch (error) {
    return [failure(name, error)];
  }
}

async function addAll(engine: Engine, paths: string[], options: ReadingOptions): Promise<void> {
  for (const { name, path } of (await Promise.all(paths.map(expand))).flat()) {
    for (const row of await addFile(engine, name, path, options)) {
      const { file, given = file, status, passages, error, warnings = [] } = row;
      const line =
        status === "duplicate"
          ? `${given}: the same as ${file}`
          : `${file}: ${status}, ${counted(passages, "passage")}`;
      if (options.json || !error) print(options.json, row, line);
      for (const problem of error ? [error] : warnings)
        warn(`${file}: ${problem}${row.locked ? " Give --password." : ""}`);
      if (error) process.exitCode = 1;
    }
  }
  await embedded(engine);
}

async function add(paths: string[], options: ReadingOptions): Promise<void> {
  const engine = await openEngine(options);
  await whileAdding(engine.collection.store, () => addAll(engine, paths, options));
}

async function read(path: string, options: ReadingOptions): Promise<void> {
  const name = basename(path);
  const report = (progress: ReadProgress) => showPages({ ...progress, file: name });
  const unlocked = (content: Blob, password?: string): Promise<Reading> =>
    nodeReaders.read(name, content, { password }, { report }).catch(async (error: unknown) => {
      const typed = hasCode(error, "password") && (await askPassword(name));
      if (typed) return unlocked(content, typed);
      throw error;
    });
  const { title, text, blocks, warnings } = await openInput(path, (content) => unlocked(content, options.password));
  print(options.json, { title, text, blocks, warnings }, text);
  for (const warning of warnings) warn(`${name}: ${warning}`);
}

async function list(options: CommonOptions): Promise<void> {
  const documents = (await openEngine(options)).list();
  for (const row of documents) print(options.json, row, `${row.name}: ${counted(row.passages, "passage")}`);
  if (!documents.length) warn("There are no documents yet.");
}

async function remove(names: string[], options: CommonOptions): Promise<void> {
  const engine = await openEngine(options);
  for (const name of names) {
    try {
      const passages = await engine.remove(name);
      print(options.json, { name, passages }, `${name}: removed, ${counted(passages, "passage")}`);
    } catch (error) {
      if (!hasCode(error, "not-found")) throw error;
      warn(messageOf(error));
      process.exitCode = 1;
    }
  }
}

export function documentCommands(program: Command): void {
  const password = ["--password <password>", "for a PDF or zip archive; a terminal asks for it otherwise"] as const;
  command(program, "add <paths...>", "add files, folders and zip archives")
    .option(...password)
    .action(add);
  command(program, "read <file>", "print a file's text as the index sees it")
    .option(...password)
    .action(read);
  command(program, "list", "list the documents").action(list);
  command(program, "remove <names...>", "remove documents, with all that was computed from them").action(remove);
}
