import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { megabytes } from "../../core/amounts.ts";
import { sum } from "../../core/numbers.ts";
import { modelBytes } from "../../models/catalogue.ts";
import type { ModelProgress } from "../../models/prepare.ts";
import { deleteEverything } from "../state/collections.ts";
import { documents, showProblem } from "../state/engine.ts";
import { loadPack, packedModels, savePack, withSupplies } from "../state/supplies.ts";
import { FileButton } from "./file-button.tsx";
import { useOutcome } from "./outcome.tsx";

async function survey() {
  const [{ usage = 0, quota = 0 }, kept] = [await navigator.storage.estimate(), await navigator.storage.persisted()];
  return { usage, quota, kept, languages: await withSupplies((api) => api.languages()) };
}

async function persist(): Promise<string> {
  if (await navigator.storage.persist()) return "";
  return "The browser declined. Installing this page as an app usually changes that. Until then, keep an export.";
}

/** What all collections share: the space, the models, and the languages of OCR. */
export function DeviceStorage() {
  const found = useSignal<Awaited<ReturnType<typeof survey>> | undefined>(undefined);
  const { run, working, busy, outcome } = useOutcome();
  useEffect(() => void survey().then((now) => (found.value = now), showProblem), [busy, documents.value.length]);
  const report = ({ model, done, total }: ModelProgress) =>
    working(`${model}: ${megabytes(done)} of ${megabytes(total)}`);
  const wipe = () =>
    confirm("Delete every collection and model from this browser? This cannot be undone.") &&
    run("Deleting…", deleteEverything);
  const { usage, quota = 0, kept, languages = [] } = found.value ?? {};
  return (
    <>
      <fieldset disabled={busy}>
        <h3>Languages of scans</h3>
        <p class="muted">English is built in. For another, add Tesseract's file for it, such as deu.traineddata.</p>
        <div class="actions">
          {languages.map((code) => (
            <button
              key={code}
              type="button"
              aria-label={`Remove the language ${code}`}
              onClick={() => run("", () => withSupplies((api) => api.removeLanguage(code)))}
            >
              {code} ×
            </button>
          ))}
          <FileButton
            accept=".traineddata,.gz"
            onChoose={(_, file) =>
              run("Adding…", async () => `Added ${await withSupplies((api) => api.addLanguage(file))}.`)
            }
          >
            Add a language
          </FileButton>
        </div>
        <h3>Models for a machine with no network</h3>
        <div class="actions">
          <button type="button" onClick={() => run("Packing…", () => savePack(report))}>
            Save a model pack ({megabytes(sum(packedModels().map(modelBytes)))})
          </button>
          <FileButton accept=".zip" onChoose={(_, file) => run("Unpacking…", () => loadPack(file, report))}>
            Load a model pack
          </FileButton>
        </div>
        <h3>Storage</h3>
        {usage !== undefined && (
          <p class="muted">
            {megabytes(usage)} used, of {megabytes(quota)} that the browser allows.{" "}
            {kept ? "It has promised to keep this." : "It may delete this if the disk runs short."}
          </p>
        )}
        <div class="actions">
          {!kept && (
            <button type="button" onClick={() => run("", persist)}>
              Ask it to keep my data
            </button>
          )}
          <button type="button" class="failure" onClick={wipe}>
            Delete everything
          </button>
        </div>
      </fieldset>
      {outcome}
    </>
  );
}
