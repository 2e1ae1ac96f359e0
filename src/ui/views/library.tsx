import { sum } from "../../core/numbers.ts";
import { FORMATS } from "../../documents/formats.ts";
import { counted } from "../format.ts";
import { documents, state } from "../state/engine.ts";
import { addFrom, fileNotes, remove, unread } from "../state/library.ts";
import { FileButton } from "./file-button.tsx";

const ACCEPTED = [...FORMATS.keys()].map((extension) => `.${extension}`).join(",");
const startsOpen = matchMedia("(min-width: 860px)").matches;

export function AddFiles({ primary }: { primary?: boolean }) {
  return (
    <FileButton accept={ACCEPTED} multiple primary={primary} onChoose={addFrom}>
      Add files
    </FileButton>
  );
}

export function Library() {
  const passages = sum(documents.value.map((document) => document.passages));
  const embedded = sum(documents.value.map((document) => document.embedded));
  return (
    <aside class="library" aria-label="Documents">
      <details open={startsOpen}>
        <summary>
          {counted(documents.value.length, "document")} <span class="muted">{counted(passages, "passage")}</span>
        </summary>
        <ul>
          {documents.value.map(({ name, passages }) => (
            <li key={name}>
              <span title={`${name}: ${counted(passages, "passage")}`}>{name}</span>
              <button
                type="button"
                class="quiet"
                aria-label={`Remove ${name}`}
                onClick={() => confirm(`Remove ${name}?`) && remove(name)}
              >
                ×
              </button>
            </li>
          ))}
        </ul>
        <AddFiles />
      </details>
      {embedded < passages && state.value.encoders?.phase === "ready" && (
        <label class="progress">
          Indexing {embedded.toLocaleString("en")} of {passages.toLocaleString("en")}. You can ask meanwhile.
          <progress value={embedded} max={passages} />
        </label>
      )}
    </aside>
  );
}

export function FileNotes() {
  return (
    <div role="status">
      {unread.value > 0 && <p class="note working">Reading {counted(unread.value, "file")}…</p>}
      {fileNotes.value.length > 0 && (
        <div class="note" data-tone={fileNotes.value.some(({ failed }) => failed) ? "bad" : undefined}>
          <ul>
            {fileNotes.value.map(({ file, text, failed }, i) => (
              <li key={i}>
                <strong>{file}</strong>
                {failed && " was not added"}. {text}
              </li>
            ))}
          </ul>
          <button type="button" onClick={() => (fileNotes.value = [])}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
