import { megabytes } from "../../core/amounts.ts";
import { GENERATORS, modelBytes, shortName } from "../../models/catalogue.ts";
import { askAgain } from "../state/asking.ts";
import { ladders, startEngine } from "../state/engine.ts";
import { arriving } from "../state/library.ts";
import { allowSource } from "../state/offline.ts";
import { modelFolder, type Preferences, prefer, preferences } from "../state/preferences.ts";
import { GPU_CHOICES } from "./gpu-choices.ts";
import { CloseButton, Modal } from "./modal.tsx";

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
  startEngine(allowSource());
  askAgain();
}

export function SettingsDialog({ onClose }: { onClose: () => void }) {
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
    <Modal label="Settings" onClose={onClose}>
      <form method="dialog" onSubmit={(event) => save(event.currentTarget)}>
        <h2>Settings</h2>
        <p class="muted">{ladders.value.map(({ name, device }) => `${name} on the ${device}`).join(" · ")}</p>
        <label>
          Answering model
          <select name="generator">
            {[["auto", "The best for this device"], ...generators].map(option(generator))}
          </select>
        </label>
        <label>
          Graphics processor
          <select name="gpu">{GPU_CHOICES.map(option(gpu))}</select>
        </label>
        <p class="muted">
          <a href="speed.html">Test this device</a> to see how fast it runs the models, and whether it gets them right.
        </p>
        <label>
          Download models from
          <input
            name="address"
            defaultValue={address}
            pattern="https?://[\w.\-:\[\]]+(/\S*)?|\.?/[^\/\s]\S*"
            title="An address, or a path on this site"
            onInput={({ currentTarget: field }) =>
              field.setCustomValidity(URL.canParse(field.value, location.href) ? "" : "That is not an address.")
            }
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
          <CloseButton>Cancel</CloseButton>
          <button type="submit" class="primary" disabled={arriving.value > 0}>
            Save
          </button>
        </div>
      </form>
    </Modal>
  );
}
