import { signal } from "@preact/signals";
import { FILE_MISSING, type PageRequest } from "../../site/messages.ts";
import { currentAddress } from "./preferences.ts";

const RELOADED = "gainful-reloaded";
/** The page starts without a service worker that takes longer than this. */
const PATIENCE_MS = 5000;

/** Whether the app's own files are stored. The models are a separate matter. */
export const appFiles = signal<"unsaved" | "saving" | "saved" | "failed">("unsaved");
/** A newer version is stored whole, or also waits for other tabs to close. */
export const update = signal<"ready" | "held" | undefined>(undefined);
export const isFileMissing = signal(false);

const patiently = <Result>(wait: Promise<Result>) =>
  Promise.race([wait, new Promise<undefined>((giveUp) => setTimeout(giveUp, PATIENCE_MS))]);

async function register(): Promise<ServiceWorkerRegistration> {
  const registered = await navigator.serviceWorker.register("./offline.js");
  const look = () => {
    if (registered.waiting && registered.active) update.value ??= "ready";
    registered.installing?.addEventListener("statechange", look, { once: true });
  };
  const check = () => registered.update().catch(() => {});
  look();
  registered.addEventListener("updatefound", look);
  // A tab may stay open for weeks, and browsers look for a new version only as a page opens.
  addEventListener("online", check);
  document.addEventListener("visibilitychange", () => document.hidden || check());
  navigator.serviceWorker.onmessage = ({ data }) => {
    if (data !== FILE_MISSING) return;
    isFileMissing.value = true;
    void check();
  };
  return navigator.serviceWorker.ready;
}

const registration = import.meta.env.PROD ? register().catch(() => undefined) : undefined;

function request(worker: ServiceWorker | null | undefined, message: PageRequest): Promise<boolean> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    if (worker) worker.postMessage(message, [port2]);
    else resolve(false);
  });
}

/** To be called before an engine starts on a new source of models. */
export async function allowSource(): Promise<void> {
  const worker = (await patiently(Promise.resolve(registration)))?.active;
  await patiently(request(worker, { kind: "allow", source: currentAddress() }));
}

/** A first visit reloads once, so that the service worker can give the page and its workers their headers. */
export async function startServiceWorker(): Promise<void> {
  if (!(await patiently(Promise.resolve(registration)))) return;
  if (crossOriginIsolated && navigator.serviceWorker.controller) sessionStorage.removeItem(RELOADED);
  else if (!sessionStorage.getItem(RELOADED)) {
    sessionStorage.setItem(RELOADED, "yes");
    location.reload();
    await new Promise(() => {});
  }
  await allowSource();
}

export async function saveAppFiles(): Promise<void> {
  if (appFiles.peek() === "saving" || appFiles.peek() === "saved") return;
  appFiles.value = "saving";
  // Without this, a browser that is short of space may delete the documents and models.
  void navigator.storage.persist();
  appFiles.value = (await request((await registration)?.active, { kind: "save" })) ? "saved" : "failed";
}

export async function takeUpdate(): Promise<void> {
  const waiting = (await registration)?.waiting;
  if (!waiting) return location.reload();
  navigator.serviceWorker.oncontrollerchange = () => location.reload();
  if (!(await request(waiting, { kind: "update" }))) update.value = "held";
}
