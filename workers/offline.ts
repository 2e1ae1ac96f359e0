/** The service worker. It keeps the app's own files for offline use, and adds the headers that threads need. */

import { ISOLATION } from "../src/browser/isolation.ts";

interface WorkerEvent extends Event {
  request: Request;
  ports: MessagePort[];
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

/** The DOM's types and a service worker's cannot be loaded together, so the few that are used are named here. */
declare const self: {
  __WB_MANIFEST: { url: string; revision: string | null }[];
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
const CACHE = `gainful-app ${scope}`;
/** From each file's address to its key in the cache, which changes with its content. */
const keys = new Map(self.__WB_MANIFEST.map(({ url, revision }) => [scope + url, `${scope}${url}?${revision ?? ""}`]));

async function stored(url: string): Promise<Response> {
  const [cache, key] = [await caches.open(CACHE), keys.get(url)!];
  const held = await cache.match(key);
  if (held) return held;
  const response = await fetch(url, { cache: "no-cache" });
  // Full storage must not stop the app from running online.
  if (response.ok) await cache.put(key, response.clone()).catch(() => {});
  return response;
}

async function storeAll(): Promise<void> {
  await Promise.all([...keys.keys()].map(stored));
  const held = new Set((await (await caches.open(CACHE)).keys()).map(({ url }) => url));
  if (![...keys.values()].every((key) => held.has(key))) throw new Error("Some of the app's files could not be saved");
}

async function dropOld(): Promise<void> {
  const [cache, current] = [await caches.open(CACHE), new Set(keys.values())];
  for (const request of await cache.keys()) if (!current.has(request.url)) await cache.delete(request);
}

function isolated(response: Response): Response {
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(ISOLATION)) headers.set(name, value);
  return new Response(response.body, { status: response.status, headers });
}

// A first install is instant, so that the page can reload with threads. An update takes over only once it is whole.
self.addEventListener("install", (event) => self.registration.active && event.waitUntil(storeAll()));
self.addEventListener("activate", (event) => event.waitUntil(dropOld().then(() => self.clients.claim())));
self.addEventListener("message", (event) => {
  const reply = (saved: boolean) => () => event.ports[0]?.postMessage(saved);
  event.waitUntil(storeAll().then(reply(true), reply(false)));
});
self.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (event.request.method === "GET" && keys.has(url)) event.respondWith(stored(url).then(isolated));
});
