import { createHash } from "node:crypto";
import { vi } from "vitest";
import { sum } from "../../src/core/numbers.ts";
import type { WebLlmModel } from "../../src/models/webllm-catalogue.ts";

export const SOURCE = "https://models.example/hub";

const digest = (algorithm: string, text: string) => createHash(algorithm).update(text).digest("hex");
const SHARDS = { "params_shard_0.bin": "a".repeat(3000), "params_shard_1.bin": "b".repeat(2000) };

export const FILES = {
  "mlc-chat-config.json": JSON.stringify({ tokenizer_files: ["tokenizer.json"] }),
  "tokenizer_config.json": JSON.stringify({ chat_template: "{% for m in messages %}{{ m.content }}{% endfor %}" }),
  "tokenizer.json": JSON.stringify({
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: null,
    post_processor: null,
    decoder: null,
    model: { type: "BPE", vocab: { a: 0, b: 1 }, merges: [] },
  }),
  "toy.wasm": "not really a library",
  "tensor-cache.json": JSON.stringify({
    records: Object.entries(SHARDS).map(([dataPath, text]) => ({
      dataPath,
      nbytes: text.length,
      md5sum: digest("md5", text),
    })),
  }),
  ...SHARDS,
};

export const MODEL: WebLlmModel = {
  id: "Toy-MLC",
  name: "Toy",
  revision: "abc123",
  bytes: sum(Object.values(FILES).map((text) => text.length)),
  contextTokens: 2048,
  tokenizer: { algorithm: "sha256", hex: digest("sha256", FILES["tokenizer.json"]) },
  library: { file: "toy.wasm", checksum: { algorithm: "sha384", hex: digest("sha384", FILES["toy.wasm"]) } },
};

export interface Host {
  /** What any address that ends in a name answers with. */
  files: Map<string, string | ((signal?: AbortSignal | null) => Response | Promise<Response>)>;
  requests: string[];
  offline: boolean;
  full: boolean;
}

function memoryCache(host: Host): Pick<Cache, "match" | "put" | "add" | "keys"> {
  const entries = new Map<string, Response>();
  const urlOf = (request: RequestInfo | URL) => new Request(request).url;
  return {
    match: async (request) => entries.get(urlOf(request))?.clone(),
    keys: async () => [...entries.keys()].map((url) => new Request(url)),
    add: async (request) => void entries.set(urlOf(request), await fetch(urlOf(request))),
    async put(request, response) {
      if (host.full) throw new DOMException("Quota exceeded", "QuotaExceededError");
      entries.set(urlOf(request), response);
    },
  };
}

/** Replaces `fetch` with a host that serves MODEL, and `caches` with empty ones in memory. */
export function installHost(): Host {
  const host: Host = { files: new Map(Object.entries(FILES)), requests: [], offline: false, full: false };
  const opened = new Map<string, ReturnType<typeof memoryCache>>();
  vi.stubGlobal("caches", {
    open: async (name: string) => opened.get(name) ?? opened.set(name, memoryCache(host)).get(name),
  });
  vi.stubGlobal("fetch", async (url: string, options?: RequestInit) => {
    host.requests.push(url);
    if (host.offline) throw new TypeError("Failed to fetch");
    const file = host.files.get(url.slice(url.lastIndexOf("/") + 1));
    return typeof file === "function" ? file(options?.signal) : new Response(file, { status: file ? 200 : 404 });
  });
  return host;
}
