import { useSignal } from "@preact/signals";
import { aligning } from "../state/aligning.ts";
import { documents, modelsReady } from "../state/engine.ts";
import { appFiles } from "../state/offline.ts";
import { PAGES, page } from "../state/place.ts";
import { preferences } from "../state/preferences.ts";
import { tuning } from "../state/tuning.ts";
import { CollectionsDialog } from "./collections-dialog.tsx";
import { SettingsDialog } from "./settings-dialog.tsx";

const OFFLINE = {
  unsaved: "Not ready offline yet",
  saving: "Saving for offline use…",
  saved: "Ready offline",
  failed: "Not saved for offline use",
};

export function TopBar() {
  const settingsOpen = useSignal(false);
  const collectionsOpen = useSignal(false);
  const { collection } = preferences.value;
  const offline = modelsReady.value ? appFiles.value : "unsaved";
  return (
    <header class="top-bar">
      <img src="icon.svg" alt="" width="26" height="26" />
      <h1>Gainful</h1>
      {documents.value.length > 0 && (
        <nav aria-label="Pages">
          {Object.entries(PAGES).map(([name, label]) => (
            <a
              key={name}
              href={`#${name}`}
              aria-current={page.value === name ? "page" : undefined}
              class={name === "lab" && (tuning.value.running || aligning.value.running) ? "working" : undefined}
            >
              {label}
            </a>
          ))}
        </nav>
      )}
      <p class="offline" role="status" data-ready={offline === "saved"}>
        {OFFLINE[offline]}
      </p>
      <button type="button" class="quiet collection" onClick={() => (collectionsOpen.value = true)}>
        {collection === "default" ? "Collections" : `Collection: ${collection}`}
      </button>
      {collectionsOpen.value && <CollectionsDialog onClose={() => (collectionsOpen.value = false)} />}
      <button type="button" class="quiet" onClick={() => (settingsOpen.value = true)}>
        Settings
      </button>
      {settingsOpen.value && <SettingsDialog onClose={() => (settingsOpen.value = false)} />}
    </header>
  );
}
