import * as v from "valibot";
import { GainfulError } from "../core/errors.ts";
import { sum } from "../core/numbers.ts";
import { storageError } from "../core/storage.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { HUB, hubPath } from "./catalogue.ts";
import type { ModelSource } from "./download.ts";
import { isWebPage } from "./fetch.ts";
import type { ModelProgress } from "./prepare.ts";
import { Tokenizer } from "./tokenizer.ts";
import { LIBRARIES, type WebLlmModel } from "./webllm-catalogue.ts";
import { fetchWhole, hasChecksum } from "./webllm-download.ts";

const CONFIG = "mlc-chat-config.json";
const MANIFEST = "tensor-cache.json";
const PROBE_MS = 10_000;

const Settings = v.object({});
const Shard = v.object({
  dataPath: v.pipe(v.string(), v.regex(/^\w[\w.-]*$/)),
  nbytes: v.number(),
  md5sum: v.optional(v.string()),
});
const Manifest = v.object({ records: v.pipe(v.array(Shard), v.nonEmpty()) });

function pathOf({ id, revision }: WebLlmModel, name: string): string {
  return hubPath({ id: `mlc-ai/${id}`, revision }, name);
}

/**
 * The address under which a file is cached, and which WebLLM is given. WebLLM verifies no weights, so we fill its
 * caches and it only reads them. The host is reserved and never resolves, so even a miss cannot reach a server.
 */
export function cacheKey(model: WebLlmModel, name: string): string {
  return `https://webllm.invalid/${pathOf(model, name)}`;
}

function openCache(model: WebLlmModel, name: string): Promise<Cache> {
  const scope = name === CONFIG ? "config" : name === model.library.file ? "wasm" : "model";
  return caches.open(`webllm/${scope}`).catch(storageError);
}

async function readCached(model: WebLlmModel, name: string): Promise<Response | undefined> {
  return (await openCache(model, name)).match(cacheKey(model, name));
}

async function cachedBytes(model: WebLlmModel, name: string): Promise<number> {
  return Number((await readCached(model, name))?.headers.get("Content-Length") ?? 0);
}

function trimmed(source: string): string {
  return source.replace(/\/+$/, "");
}

/** The hub has no libraries. A self-hosted copy keeps each beside its weights. */
function addressOf(model: WebLlmModel, source: string, name: string): string {
  const onGitHub = trimmed(source) === HUB && name === model.library.file;
  return onGitHub ? `${LIBRARIES}/${name}` : `${trimmed(source)}/${pathOf(model, name)}`;
}

/** Every file but the weights, which the manifest lists. */
function leadingFiles(model: WebLlmModel): string[] {
  return [CONFIG, "tokenizer_config.json", "tokenizer.json", model.library.file, MANIFEST];
}

async function cachedShards(model: WebLlmModel): Promise<v.InferOutput<typeof Shard>[]> {
  const manifest = await readCached(model, MANIFEST);
  return manifest ? v.parse(Manifest, await manifest.json()).records : [];
}

async function isSound(model: WebLlmModel, name: string, file: Blob): Promise<boolean> {
  if (name === model.library.file) return hasChecksum(file, model.library.checksum);
  if (name === "tokenizer.json") return hasChecksum(file, model.tokenizer);
  const shard = (await cachedShards(model)).find(({ dataPath }) => dataPath === name);
  if (shard) {
    return file.size === shard.nbytes && (!shard.md5sum || hasChecksum(file, { algorithm: "md5", hex: shard.md5sum }));
  }
  return v.is(v.pipe(v.string(), v.parseJson(), name === MANIFEST ? Manifest : Settings), await file.text());
}

/** Fetches, checks and caches a file. */
async function download(model: WebLlmModel, source: ModelSource, name: string, task: Task<number>): Promise<Blob> {
  if (typeof source !== "string") {
    throw new GainfulError("download", `${model.name} cannot be read from a folder. Use an address instead.`);
  }
  const url = addressOf(model, source, name);
  const file = await fetchWhole(url, task);
  if (!(await isSound(model, name, file))) {
    throw new GainfulError("download", `${url} failed its check and was discarded. Try again, or check the source.`);
  }
  const response = new Response(file, { headers: { "Content-Length": String(file.size) } });
  await (await openCache(model, name)).put(cacheKey(model, name), response).catch(storageError);
  return file;
}

/** Puts everything that WebLLM will read in its caches. A download that was cut goes on from the file it was in. */
export async function cacheWebLlmModel(
  model: WebLlmModel,
  source: ModelSource,
  task: Task<ModelProgress>,
): Promise<void> {
  let before = 0;
  const report = (held: number) => {
    const done = Math.min(before + held, model.bytes);
    return task.report?.({ model: model.name, stage: "download", done, total: model.bytes });
  };
  const obtain = async (name: string) => {
    throwIfAborted(task);
    const cached = await cachedBytes(model, name);
    before += cached || (await download(model, source, name, { signal: task.signal, report })).size;
  };
  for (const name of leadingFiles(model)) await obtain(name);
  for (const { dataPath } of await cachedShards(model)) await obtain(dataPath);
}

/** How much loading the model would fetch. It makes no request. Every source shares one cached copy. */
export async function webLlmMissingBytes(model: WebLlmModel): Promise<number> {
  const names = [...leadingFiles(model), ...(await cachedShards(model)).map(({ dataPath }) => dataPath)];
  const sizes = await Promise.all(names.map((name) => cachedBytes(model, name)));
  // The catalogue's size is rounded, so only the files themselves can say that nothing is missing.
  return sizes.includes(0) ? Math.max(1, model.bytes - sum(sizes)) : 0;
}

async function isServed(url: string): Promise<boolean> {
  const response = await fetch(url, { method: "HEAD", signal: AbortSignal.timeout(PROBE_MS) });
  return response.ok && !isWebPage(response);
}

/** Whether the model can be had. The hub is taken on trust, since nothing may be asked of it before consent. */
export async function webLlmAvailable(model: WebLlmModel, source: ModelSource): Promise<boolean> {
  try {
    if ((await webLlmMissingBytes(model)) === 0) return true;
    if (typeof source !== "string") return false;
    if (trimmed(source) === HUB) return true;
    const served = (name: string) => isServed(addressOf(model, source, name));
    return (await served(MANIFEST)) && (await served(model.library.file));
  } catch {
    // The address is out of reach, or this browser has no Cache Storage.
    return false;
  }
}

export function readWebLlmTokenizer(model: WebLlmModel, source: ModelSource): Promise<Tokenizer> {
  return Tokenizer.read(async (name) => (await readCached(model, name))?.blob() ?? download(model, source, name, {}));
}
