import { createReadStream } from "node:fs";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { EMBEDDER } from "../src/models/catalogue.ts";
import { MODEL_CACHE } from "../src/node/paths.ts";
import { ISOLATION } from "../src/site/headers.ts";

/** Answers a request in the host's place, and says whether it did. */
type Intercept = (request: IncomingMessage, response: ServerResponse) => unknown;

/** A plain static host on loopback, with no special headers: the app under a sub-path, and models in the hub's layout. */
export async function staticHost(extra: Record<string, string> = {}, port = 0) {
  const mounts = Object.entries({ "/tools/gainful": "dist/app", "/models": MODEL_CACHE, ...extra });
  const handlers = mounts.map(([prefix, folder]) => ({ prefix, handle: sirv(folder, { dev: true }) }));
  const [requests, headers]: [string[], IncomingHttpHeaders[]] = [[], []];
  const server = createServer((request, response) => {
    const url = request.url ?? "";
    requests.push(url);
    headers.push(request.headers);
    if (host.intercept?.(request, response)) return;
    const mount = handlers.find(({ prefix }) => url.startsWith(`${prefix}/`));
    if (!mount) return void response.writeHead(404).end();
    // The benchmark's peer has no service worker to add the headers that threads need.
    if (mount.prefix === "/peer") response.setHeaders(new Map(Object.entries(ISOLATION)));
    request.url = url.slice(mount.prefix.length);
    mount.handle(request, response);
  });
  await new Promise<void>((resolve) => server.listen(port, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  const intercept = undefined as Intercept | undefined;
  const host = { origin, app: `${origin}/tools/gainful/`, requests, headers, intercept, close };
  return host;
}

/** Lets another origin read from a host. */
export const allowingAll: Intercept = (_, response) =>
  void response.setHeader("Access-Control-Allow-Origin", "*").setHeader("Access-Control-Expose-Headers", "*");

function forEmbedder(name: string, answer: Intercept): Intercept {
  return (request, response) =>
    request.url?.includes(EMBEDDER.id) && request.url.endsWith(name) && answer(request, response);
}

/** Sends the start of the weights once, and then nothing. */
function cutting(request: IncomingMessage, response: ServerResponse): boolean {
  const path = `${MODEL_CACHE}${request.url!.replace("/models", "")}`;
  const { size } = EMBEDDER.files["model.safetensors"];
  if (!request.headers.range)
    createReadStream(path, { end: 49_999 }).pipe(response.writeHead(200, { "Content-Length": size }), { end: false });
  setTimeout(() => response.destroy(), 200);
  return true;
}

/** Ways in which a source of models fails, each with what the user must be told. */
export const DOWNLOAD_FAULTS: [RegExp, Intercept][] = [
  [/answered 404. Check the model source/, forEmbedder(".json", (_, response) => response.writeHead(404).end())],
  [
    /answered 429. Try again in 30 s/,
    forEmbedder(".json", (_, response) => response.writeHead(429, { "Retry-After": 30 }).end()),
  ],
  [
    /answered with a web page. Sign in/,
    forEmbedder(".json", (_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end("<p>Sign in")),
  ],
  [
    /failed its checksum and was discarded/,
    forEmbedder(".json", (_, response) => response.end(" ".repeat(EMBEDDER.files["config.json"].size))),
  ],
  [/Could not download .* it will resume/, forEmbedder(".safetensors", cutting)],
];
