import { createRequire } from "node:module";
import { hasModelInCache } from "@mlc-ai/web-llm";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { HUB } from "../src/models/catalogue.ts";
import { LIBRARIES } from "../src/models/webllm-catalogue.ts";
import { openWebLlmDecoder } from "../src/models/webllm-decoder.ts";
import {
  cacheKey,
  cacheWebLlmModel,
  readWebLlmTokenizer,
  webLlmAvailable,
  webLlmMissingBytes,
} from "../src/models/webllm-files.ts";
import { FILES, type Host, installHost, MODEL, SOURCE } from "./stand-ins/webllm-host.ts";

const PATH = "mlc-ai/Toy-MLC/resolve/abc123";
const LAST = "params_shard_1.bin";
const obtain = () => cacheWebLlmModel(MODEL, SOURCE, {});
let host: Host;

beforeEach(() => {
  host = installHost();
});
afterEach(() => void vi.useRealTimers());

/** The error of a download, without the waits between its attempts. */
async function failureWithoutWaiting(): Promise<unknown> {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  let failure: unknown;
  obtain().catch((error: unknown) => {
    failure = error;
  });
  while (!failure) await vi.advanceTimersToNextTimerAsync();
  return failure;
}

describe("downloading", () => {
  it("asks a self-hosted address for everything, the library too", async () => {
    await cacheWebLlmModel(MODEL, `${SOURCE}/`, {});
    expect(host.requests).toEqual(Object.keys(FILES).map((name) => `${SOURCE}/${PATH}/${name}`));
  });

  it("takes only the library from elsewhere when the source is the hub", async () => {
    await cacheWebLlmModel(MODEL, HUB, {});
    expect(host.requests.filter((url) => !url.startsWith(`${HUB}/${PATH}/`))).toEqual([`${LIBRARIES}/toy.wasm`]);
  });

  it("puts files where the real WebLLM finds them without a request", async () => {
    await obtain();
    host.requests = [];
    vi.stubGlobal("location", new URL("http://localhost"));
    // Under Node, WebLLM's runtime expects to be CommonJS.
    vi.stubGlobal("__dirname", ".");
    vi.stubGlobal("require", createRequire(import.meta.url));
    // It gets as far as the library's bytes, which are not WebAssembly.
    const failure = { code: "back-end", message: expect.stringContaining("WebAssembly") };
    await expect(openWebLlmDecoder(MODEL, SOURCE, {})).rejects.toMatchObject(failure);
    const record = { model_id: MODEL.id, model: cacheKey(MODEL, ""), model_lib: "" };
    expect(await hasModelInCache(MODEL.id, { model_list: [record] })).toBe(true);
    expect(host.requests).toEqual([]);
  });

  it("goes on from the file that failed", async () => {
    expect(await webLlmMissingBytes(MODEL)).toBe(MODEL.bytes);
    host.files.delete(LAST);
    await expect(obtain()).rejects.toMatchObject({ code: "download", message: expect.stringContaining("404") });
    expect(await webLlmMissingBytes(MODEL)).toBe(FILES[LAST].length);
    host.files.set(LAST, FILES[LAST]);
    host.requests = [];
    await obtain();
    expect(host.requests).toEqual([`${SOURCE}/${PATH}/${LAST}`]);
  });

  it.each<[string, string]>([
    ...Object.entries(FILES).map(([name, text]): [string, string] => [name, `!${text.slice(1)}`]),
    [LAST, "short"],
    ["tensor-cache.json", '{"records":[]}'],
    ["tensor-cache.json", '{"records":[{"dataPath":"https://other.example/shard","nbytes":1}]}'],
  ])("discards a damaged %s", async (name, damaged) => {
    host.files.set(name, damaged);
    await expect(obtain()).rejects.toMatchObject({ code: "download", message: expect.stringContaining(name) });
    host.files = new Map(Object.entries(FILES));
    host.requests = [];
    await obtain();
    expect(host.requests[0]).toBe(`${SOURCE}/${PATH}/${name}`);
  });

  it("tries a dropped connection again", async () => {
    host.files.set(LAST, () => {
      host.files.set(LAST, FILES[LAST]);
      return new Response(new ReadableStream({ pull: (stream) => stream.error(new TypeError("terminated")) }));
    });
    await obtain();
    expect(await webLlmMissingBytes(MODEL)).toBe(0);
  });

  it("gives up when offline", async () => {
    host.offline = true;
    expect(await failureWithoutWaiting()).toMatchObject({ code: "download" });
  });

  it("gives up on a connection that stalls", async () => {
    const stall = (signal?: AbortSignal | null) =>
      new Promise<Response>((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
    host.files.set("mlc-chat-config.json", stall);
    const failure = { code: "download", message: expect.stringContaining("stalled") };
    expect(await failureWithoutWaiting()).toMatchObject(failure);
  });

  it("stops when asked", async () => {
    const stop = new AbortController();
    const task = { signal: stop.signal, report: () => stop.abort() };
    await expect(cacheWebLlmModel(MODEL, SOURCE, task)).rejects.toMatchObject({ code: "aborted" });
    expect(host.requests).toHaveLength(1);
  });

  it("says when storage is full", async () => {
    host.full = true;
    await expect(obtain()).rejects.toMatchObject({ code: "storage" });
  });
});

describe("a cached model", () => {
  it.each([[SOURCE], [HUB], [[]]])("needs no request, whatever the source (%s)", async (source) => {
    await obtain();
    host.requests = [];
    expect(await webLlmMissingBytes({ ...MODEL, bytes: MODEL.bytes + 500 }, source)).toBe(0);
    expect(await webLlmAvailable(MODEL, source)).toBe(true);
    expect((await readWebLlmTokenizer(MODEL, source)).chat([{ role: "user", content: "ab" }])).toEqual([0, 1]);
    await cacheWebLlmModel(MODEL, source, {});
    expect(host.requests).toEqual([]);
  });

  it("keeps a tokenizer that was read first", async () => {
    await readWebLlmTokenizer(MODEL, SOURCE);
    host.offline = true;
    expect((await readWebLlmTokenizer(MODEL, SOURCE)).encode("ba")).toEqual([1, 0]);
  });
});

describe("availability", () => {
  it("asks nothing about the hub or a folder", async () => {
    expect(await webLlmAvailable(MODEL, HUB)).toBe(true);
    expect(await webLlmAvailable(MODEL, [])).toBe(false);
    await expect(cacheWebLlmModel(MODEL, [], {})).rejects.toMatchObject({ code: "download" });
    expect(host.requests).toEqual([]);
  });

  it.each(["tensor-cache.json", "toy.wasm"])("needs a self-hosted address to serve %s", async (name) => {
    expect(await webLlmAvailable(MODEL, SOURCE)).toBe(true);
    host.files.set(name, () => new Response("<html>", { headers: { "Content-Type": "text/html" } }));
    expect(await webLlmAvailable(MODEL, SOURCE)).toBe(false);
    host.files.delete(name);
    expect(await webLlmAvailable(MODEL, SOURCE)).toBe(false);
  });

  it("is false for an address out of reach, and without Cache Storage", async () => {
    host.offline = true;
    expect(await webLlmAvailable(MODEL, SOURCE)).toBe(false);
    vi.stubGlobal("caches", undefined);
    expect(await webLlmAvailable(MODEL, HUB)).toBe(false);
  });
});
