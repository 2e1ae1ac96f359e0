import { useEffect, useRef } from "preact/hooks";
import { GENERATORS, modelBytes, shortName } from "../../models/catalogue.ts";
import { megabytes } from "../format.ts";
import { ask, inquiry } from "../state/asking.ts";
import { ladders, startEngine } from "../state/engine.ts";
import { unread } from "../state/library.ts";
import { modelFolder, type Preferences, prefer, preferences } from "../state/preferences.ts";

function save(form: HTMLFormElement): void {
  const fields = new FormData(form);
  const folder = (fields.getAll("folder") as File[]).filter(({ size }) => size > 0);
  fields.delete("folder");
  const chosen = Object.fromEntries(fields) as unknown as Preferences;
  const modelsChanged = (["address", "generator", "gpu"] as const).some(
    (name) => chosen[name] !== preferences.value[name],
  );
  prefer(chosen);
  if (!modelsChanged && !folder.length) return;
  modelFolder.value = folder;
  startEngine();
  if (inquiry.value) void ask(inquiry.value.question);
}

export function SettingsDialog({ onClose }: { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const { address, generator, gpu, theme } = preferences.peek();
  const option =
    (current: string) =>
    ([value, label]: string[]) => (
      <option key={value} value={value} selected={value === current}>
        {label}
      </option>
    );
  const generators = GENERATORS.map((model) => [
    model.id,
    `${shortName(model)}, CPU (${megabytes(modelBytes(model))})`,
  ]);
  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby="settings-title">
      <form method="dialog" onSubmit={(event) => save(event.currentTarget)}>
        <h2 id="settings-title">Settings</h2>
        <p class="muted">{ladders.value.map(({ name, device }) => `${name} on the ${device}`).join(" · ")}</p>
        <label>
          Answering model
          <select name="generator">
            {[["auto", "The best for this device"], ...generators].map(option(generator))}
          </select>
        </label>
        <label>
          Graphics processor
          <select name="gpu">
            {[
              ["auto", "Use it if there is one"],
              ["off", "Do not use it"],
              ["any", "Even an emulated one (very slow)"],
            ].map(option(gpu))}
          </select>
        </label>
        <label>
          Download models from
          <input
            name="address"
            defaultValue={address}
            pattern="https?://[\w.\-:\[\]]+(/\S*)?|\.?/[^\/\s]\S*"
            title="An address, or a path on this site"
          />
        </label>
        <label>
          Or take them from a folder
          <input name="folder" type="file" ref={(input) => input?.setAttribute("webkitdirectory", "")} />
        </label>
        <label>
          Appearance
          <select name="theme">
            {[
              ["system", "As the system"],
              ["light", "Light"],
              ["dark", "Dark"],
            ].map(option(theme))}
          </select>
        </label>
        <div class="actions">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={unread.value > 0}>
            Save
          </button>
        </div>
      </form>
    </dialog>
  );
}
