/** The service worker. It keeps the app's own files for offline use, and serves them with the site's headers. */

import { siteHeaders } from "../src/site/headers.ts";
import { FILE_MISSING, type PageRequest } from "../src/site/messages.ts";

interface WorkerEvent extends Event {
  request: Request;
  data: PageRequest;
  ports: MessagePort[];
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

/** The DOM's types and a service worker's cannot be loaded together, so the few that are used are named here. */
declare const self: {
  __WB_MANIFEST: { url: string; revision: string | null }[];
  registration: ServiceWorkerRegistration;
  clients: {
    claim(): Promise<void>;
    matchAll(options: { includeUncontrolled: true }): Promise<{ url: string; postMessage(message: string): void }[]>;
  };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
const CACHE = `gainful-app ${scope}`;
const SOURCE_KEY = `${scope}model-source`;
/** From each file's address to its key in the cache, which changes with its content. */
const keys = new Map(self.__WB_MANIFEST.map(({ url, revision }) => [scope + url, `${scope}${url}?${revision ?? ""}`]));
let source: string | undefined;

// Storage that is full or broken must not stop the app from running online.
const recall = (key: string) => caches.match(key, { cacheName: CACHE }).catch(() => undefined);
const keep = (key: string, response: Response) =>
  caches
    .open(CACHE)
    .then((cache) => cache.put(key, response))
    .catch(() => {});

async function pages() {
  return (await self.clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(scope));
}

async function stored(url: string): Promise<Response> {
  const held = await recall(keys.get(url)!);
  if (held) return held;
  const response = await fetch(url, { cache: "no-cache" });
  // Some hosts answer for a missing file with their index page.
  const isStandIn = !url.endsWith(".html") && response.headers.get("Content-Type")?.includes("text/html");
  if (!response.ok || isStandIn) throw new Error(`${url} is not there`);
  await keep(keys.get(url)!, response.clone());
  return response;
}

async function storeAll(): Promise<void> {
  await Promise.all([...keys.keys()].map(stored));
  const held = new Set((await (await caches.open(CACHE)).keys()).map(({ url }) => url));
  if (!keys.values().every((key) => held.has(key))) throw new Error("Some of the app's files could not be saved");
}

async function dropOld(): Promise<void> {
  const [cache, current] = [await caches.open(CACHE), new Set([SOURCE_KEY, ...keys.values()])];
  for (const request of await cache.keys()) if (!current.has(request.url)) await cache.delete(request);
}

async function served(url: string): Promise<Response> {
  try {
    const { body, headers: own } = await stored(url);
    const allowed = source ?? (await (await recall(SOURCE_KEY))?.text());
    const type = { "Content-Type": own.get("Content-Type") ?? "application/octet-stream" };
    return new Response(body, { headers: { ...type, ...siteHeaders(allowed) } });
  } catch {
    for (const page of await pages()) page.postMessage(FILE_MISSING);
    return Response.error();
  }
}

async function grant(request: PageRequest): Promise<void> {
  if (request.kind === "save") return storeAll();
  if (request.kind === "allow") return keep(SOURCE_KEY, new Response((source = request.source)));
  if ((await pages()).length > 1) throw new Error("Another tab would lose its files");
  await self.skipWaiting();
}

// A first install is instant, so that the page can reload with threads. An update takes over only once it is whole.
self.addEventListener("install", (event) => self.registration.active && event.waitUntil(storeAll()));
self.addEventListener("activate", (event) => event.waitUntil(dropOld().finally(() => self.clients.claim())));
self.addEventListener("message", (event) => {
  const reply = (done: boolean) => () => event.ports[0]?.postMessage(done);
  event.waitUntil(grant(event.data).then(reply(true), reply(false)));
});
self.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (event.request.method === "GET" && keys.has(url)) event.respondWith(served(url));
});
