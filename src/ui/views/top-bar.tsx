import { useSignal } from "@preact/signals";
import { modelsReady } from "../state/engine.ts";
import { appFiles } from "../state/offline.ts";
import { SettingsDialog } from "./settings-dialog.tsx";

const OFFLINE = {
  unsaved: "Not ready offline yet",
  saving: "Saving for offline use…",
  saved: "Ready offline",
  failed: "Not saved for offline use",
};

export function TopBar() {
  const settingsOpen = useSignal(false);
  const offline = modelsReady.value ? appFiles.value : "unsaved";
  return (
    <header class="top-bar">
      <img src="icon.svg" alt="" width="26" height="26" />
      <h1>Gainful</h1>
      <p class="offline" role="status" data-ready={offline === "saved"}>
        {OFFLINE[offline]}
      </p>
      <button type="button" class="quiet" onClick={() => (settingsOpen.value = true)}>
        Settings
      </button>
      {settingsOpen.value && <SettingsDialog onClose={() => (settingsOpen.value = false)} />}
    </header>
  );
}
