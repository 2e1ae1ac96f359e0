import { signal } from "@preact/signals";

const RELOADED = "gainful-reloaded";

/** Whether the app's own files are stored. The models are a separate matter. */
export const appFiles = signal<"unsaved" | "saving" | "saved" | "failed">("unsaved");

const registration = import.meta.env.PROD
  ? navigator.serviceWorker?.register("./offline.js").then(
      () => navigator.serviceWorker.ready,
      () => undefined,
    )
  : undefined;

/** On a host that sends no isolation headers, a first visit reloads once so that the service worker can add them. */
export async function startServiceWorker(): Promise<void> {
  if (crossOriginIsolated) return sessionStorage.removeItem(RELOADED);
  if (sessionStorage.getItem(RELOADED) || !(await registration)) return;
  sessionStorage.setItem(RELOADED, "yes");
  location.reload();
  await new Promise(() => {});
}

export async function saveAppFiles(): Promise<void> {
  if (appFiles.peek() === "saving" || appFiles.peek() === "saved") return;
  appFiles.value = "saving";
  // Without this, a browser that is short of space may delete the documents and models.
  void navigator.storage.persist();
  const worker = (await registration)?.active;
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => {
    appFiles.value = data ? "saved" : "failed";
  };
  if (worker) worker.postMessage("save", [port2]);
  else appFiles.value = "failed";
}
