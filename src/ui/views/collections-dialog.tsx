import { useEffect } from "preact/hooks";
import type { Languages } from "../../core/models.ts";
import {
  collections,
  deleteCollection,
  exportCollection,
  importCollection,
  listCollections,
  openCollection,
  setLanguages,
} from "../state/collections.ts";
import { documents, state } from "../state/engine.ts";
import { arriving } from "../state/library.ts";
import { preferences } from "../state/preferences.ts";
import { DeviceStorage } from "./device-storage.tsx";
import { FileButton } from "./file-button.tsx";
import { CloseButton, Modal } from "./modal.tsx";
import { useOutcome } from "./outcome.tsx";

export function CollectionsDialog({ onClose }: { onClose: () => void }) {
  const { collection } = preferences.value;
  const { run, busy, outcome } = useOutcome();
  useEffect(() => void listCollections(), [collection, !!state.value.documents]);
  const create = (event: Event) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    void run("", async () => {
      openCollection(String(new FormData(form).get("name")));
      form.reset();
    });
  };
  const remove = () =>
    confirm(`Delete "${collection}" with all its documents? This cannot be undone.`) &&
    run("Deleting…", deleteCollection);
  return (
    <Modal label="Collections" class="collections" onClose={onClose}>
      <div class="dialog-head">
        <h2>Collections</h2>
        <CloseButton />
      </div>
      <fieldset disabled={busy || arriving.value > 0}>
        <div class="pair">
          <label>
            Open
            <select value={collection} onChange={({ currentTarget }) => openCollection(currentTarget.value)}>
              {[...new Set([...collections.value, collection])].map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          <form onSubmit={create}>
            <label>
              Or start another
              <input name="name" placeholder="Its name" autocomplete="off" required maxLength={80} />
            </label>
            <button type="submit">Create</button>
          </form>
        </div>
        <label>
          Its documents are in
          <select
            value={state.value.languages}
            onChange={({ currentTarget: { value } }) => run("", () => setLanguages(value as Languages))}
          >
            <option value="english">English</option>
            <option value="multilingual">Other languages (larger, slower search models)</option>
          </select>
        </label>
        <div class="actions">
          <button type="button" disabled={!documents.value.length} onClick={() => run("Exporting…", exportCollection)}>
            Export
          </button>
          <FileButton onChoose={(_, file) => run("Importing…", () => importCollection(file))}>
            Import an archive
          </FileButton>
          <button type="button" class="failure" onClick={remove}>
            Delete this collection
          </button>
        </div>
      </fieldset>
      {outcome}
      <DeviceStorage />
    </Modal>
  );
}
