import { existsSync, openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import * as v from "valibot";
import { GainfulError, messageOf } from "../core/errors.ts";
import { contentHash, sha256Of } from "../core/hash.ts";
import { type Files, writeFile } from "../core/storage.ts";
import {
  type FileSpec,
  GENERATORS,
  hubPath,
  MODEL_FILES,
  type ModelFile,
  type ModelSpec,
} from "../models/catalogue.ts";
import type { ModelSource } from "../models/download.ts";

async function describeFiles(describe: (name: ModelFile) => Promise<FileSpec>): Promise<ModelSpec["files"]> {
  return Object.fromEntries(await Promise.all(MODEL_FILES.map(async (name) => [name, await describe(name)])));
}

/** Describes a model once, and goes by that description from then on. */
async function pinned(files: Files, key: unknown, describe: () => Promise<ModelSpec>): Promise<ModelSpec> {
  const path = `pinned/${await contentHash(key)}.json`;
  const saved = await files.read(path);
  // A write that was cut short leaves the start of one.
  const read = v.safeParse(v.pipe(v.string(), v.parseJson()), await saved?.text());
  if (read.success) return read.output as ModelSpec;
  const model = await describe();
  await writeFile(files, path, new Blob([JSON.stringify(model)]));
  return model;
}

async function describeHubModel(id: string, address: string): Promise<ModelSpec> {
  let revision = "main";
  const head = async (name: ModelFile): Promise<FileSpec> => {
    const url = `${address}/${hubPath({ id, revision }, name)}`;
    // The hub describes a large file in its redirect, and a small one at the end of it.
    const ask = (redirect: RequestRedirect) =>
      fetch(url, { method: "HEAD", redirect, headers: { "Accept-Encoding": "identity" } }).catch((cause: unknown) => {
        throw new GainfulError("download", `Could not reach ${url} (${messageOf(cause)}).`, cause);
      });
    const first = await ask("manual");
    const { headers, status } = first.ok || first.headers.has("x-linked-size") ? first : await ask("follow");
    if (status === 429 || status >= 500)
      throw new GainfulError("download", `${url} answered ${status}. Try again later.`);
    if (status >= 400) {
      const remedy = "--generator takes a folder or a public hub id, with its weights in one model.safetensors";
      throw new GainfulError("not-found", `${url} answered ${status}. ${remedy}.`);
    }
    revision = first.headers.get("x-repo-commit") ?? revision;
    const sha256 = /[\da-f]{64}/.exec(headers.get("x-linked-etag") ?? headers.get("etag") ?? "")?.[0];
    return { size: Number(headers.get("x-linked-size") ?? headers.get("content-length")), sha256 };
  };
  await head("config.json");
  return { id, files: await describeFiles(head), revision };
}

async function findInFolder(files: Files, folder: string): Promise<{ model: ModelSpec; source: Blob[] }> {
  const paths = MODEL_FILES.map((name) => join(folder, name));
  const absent = paths.find((path) => !existsSync(path));
  if (absent) throw new GainfulError("not-found", `${absent} is missing. A generator needs ${MODEL_FILES.join(", ")}.`);
  const stamps = await Promise.all(paths.map(async (path) => [path, (await stat(path)).ctimeMs]));
  const model = await pinned(files, stamps, async () => ({
    id: basename(folder),
    revision: "local",
    files: await describeFiles(async (name) => {
      const file = await openAsBlob(join(folder, name));
      return { size: file.size, sha256: await sha256Of(file) };
    }),
  }));
  return { model, source: await Promise.all(paths.map((path) => openAsBlob(path))) };
}

/** A generator by folder or hub id. One outside the catalogue is pinned to its revision on first use. */
export async function findGenerator(files: Files, name: string, source: ModelSource) {
  const listed = GENERATORS.find(({ id }) => id === name);
  if (listed) return { model: listed, source };
  if (existsSync(name)) return findInFolder(files, resolve(name));
  if (typeof source !== "string" || !/^\w[\w.-]*\/\w[\w.-]*$/.test(name)) {
    throw new GainfulError("not-found", `There is no generator folder named "${name}".`);
  }
  return { model: await pinned(files, name, () => describeHubModel(name, source)), source };
}
