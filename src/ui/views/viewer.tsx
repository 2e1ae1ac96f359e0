import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { View } from "../../collection/view.ts";
import type { Span } from "../../core/documents.ts";
import { messageOf } from "../../core/errors.ts";
import { download } from "../download.ts";
import { engine, withEngine } from "../state/engine.ts";
import { viewing } from "../state/viewer.ts";
import { CloseButton, Modal } from "./modal.tsx";
import { Segmented } from "./segmented.tsx";
import { PagePicture } from "./viewer-page.tsx";
import { DocumentText } from "./viewer-text.tsx";

function Pager({ view: { part, parts, paged }, go }: { view: View; go: (part: number) => void }) {
  const noun = paged ? "page" : "part";
  return (
    <div class="pager">
      <button type="button" aria-label={`Previous ${noun}`} disabled={part === 1} onClick={() => go(part - 1)}>
        ‹
      </button>
      <input
        type="number"
        aria-label={paged ? "Page number" : "Part number"}
        min={1}
        max={parts}
        value={part}
        onChange={({ currentTarget }) => go(Math.round(currentTarget.valueAsNumber) || part)}
      />
      <span class="muted">of {parts}</span>
      <button type="button" aria-label={`Next ${noun}`} disabled={part === parts} onClick={() => go(part + 1)}>
        ›
      </button>
    </div>
  );
}

/** A document at the place of some evidence: its page as it was printed, or the text that was read from it. */
export function Viewer({ document, highlights }: { document: string; highlights: Span[] }) {
  const asked = useSignal<number | undefined>(undefined);
  const shown = useSignal<"page" | "text">("page");
  const loaded = useSignal<View | undefined>(undefined);
  const problem = useSignal("");
  useEffect(() => {
    engine()
      .then(async ({ api }) => (loaded.value = await api.view(document, highlights, asked.value)))
      .catch((error: unknown) => (problem.value = messageOf(error)));
  }, [asked.value]);
  const view = loaded.value;
  const save = () => withEngine(async (api) => download(document.replace(/.*\//, ""), await api.original(document)));
  return (
    <Modal label={document} class="viewer" onClose={() => (viewing.value = undefined)}>
      <div class="dialog-head">
        <h2 title={document}>{document}</h2>
        <CloseButton />
      </div>
      {view && (
        <div class="controls">
          {view.paged && (
            <Segmented
              label="Show"
              options={[
                ["page", "Page"],
                ["text", "Extracted text"],
              ]}
              value={shown.value}
              onChange={(next) => (shown.value = next)}
            />
          )}
          {view.parts > 1 && <Pager view={view} go={(part) => (asked.value = part)} />}
          {view.hasOriginal && (
            <button type="button" class="quiet" onClick={save}>
              Save the file
            </button>
          )}
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="sheet" tabIndex={0} aria-label="Content" key={`${view?.part} ${shown.value}`}>
        {problem.value && <p class="failure">{problem.value}</p>}
        {view?.paged && shown.value === "page" ? (
          <PagePicture document={document} view={view} />
        ) : (
          view && <DocumentText view={view} highlights={highlights} />
        )}
      </section>
      {view?.warnings.map((warning) => (
        <p key={warning} class="caution" title={warning}>
          {warning}
        </p>
      ))}
    </Modal>
  );
}
