import type { Added } from "../../collection/importing.ts";
import { counted } from "../../core/amounts.ts";
import { timeLeft } from "../../core/pace.ts";
import { passageCount, state, withEngine } from "../state/engine.ts";
import { arriving, keepBoth } from "../state/library.ts";
import { LongList } from "./long-list.tsx";
import { PasswordForm } from "./password-form.tsx";

function notesOn({ file, given, status, error, warnings = [] }: Added): string {
  const outcomes = {
    added: given && `Kept as ${file}, because another document has its name.`,
    replaced: "It replaced its earlier version.",
    unchanged: "It is already here.",
    duplicate: `It is already here, as ${file}.`,
    failed: error,
  };
  return [outcomes[status], ...warnings].filter(Boolean).join(" ");
}

function Notes({ notes }: { notes: Added[] }) {
  const failed = notes.filter(({ status }) => status === "failed");
  const failuresFirst = [...failed, ...notes.filter(({ status }) => status !== "failed")];
  return (
    <div class="note file-notes" data-tone={failed.length ? "bad" : undefined}>
      <LongList items={failuresFirst}>
        {(note, i) => (
          <li key={i}>
            <strong>{note.given ?? note.file}</strong>
            {note.status === "failed" && " was not added"}. {notesOn(note)}{" "}
            {note.earlier && (
              <button type="button" class="place-link" onClick={() => keepBoth(note)}>
                Keep both
              </button>
            )}
          </li>
        )}
      </LongList>
      <button type="button" onClick={() => withEngine((api) => api.dismiss())}>
        Dismiss
      </button>
    </div>
  );
}

function Progress() {
  const { inbox, paused, embeddingSeconds, encoders, unembedded = 0 } = state.value;
  const passages = passageCount.value;
  const embedded = passages - unembedded;
  const isIndexing = embedded < passages && encoders?.phase === "ready";
  if (!inbox?.waiting && !isIndexing && !arriving.value) return null;
  const { file, stage, done, total } = inbox?.reading ?? {};
  const after = (seconds?: number) => (seconds === undefined || paused ? "" : `, ${timeLeft(seconds)}`);
  return (
    <div class="note importing">
      <div>
        {(!!inbox?.waiting || !isIndexing) && (
          <label class="progress">
            {paused ? "Paused" : `${stage === "ocr" ? "Recognising the text of" : "Reading"} ${file ?? "files"}`}
            {total && !paused ? `, page ${Math.min(total, (done ?? 0) + 1)} of ${total}` : ""}.{" "}
            {counted(inbox?.waiting ?? 0, "file")} to go
            {after(inbox?.secondsLeft)}.
            <progress value={done ?? 0} max={total ?? 1} />
          </label>
        )}
        {isIndexing && (
          <label class="progress indexing">
            {paused ? "Paused at" : "Indexing"} {embedded.toLocaleString("en")} of {counted(passages, "passage")}
            {after(embeddingSeconds)}. You can ask meanwhile.
            <progress value={embedded} max={passages} />
          </label>
        )}
      </div>
      <button type="button" onClick={() => withEngine((api) => api.setPaused(!paused))}>
        {paused ? "Resume" : "Pause"}
      </button>
      {paused && !!inbox?.waiting && (
        <button type="button" onClick={() => withEngine((api) => api.discard("all"))}>
          Drop the rest
        </button>
      )}
    </div>
  );
}

/** How an import is going, and what the user should know about files that were not simply added. */
export function Imports() {
  const { locked = [], notes = [] } = state.value.inbox ?? {};
  return (
    <>
      <Progress />
      <div role="status" class="notes">
        {locked.length > 0 && (
          <div class="note" data-tone="caution">
            <p>
              <strong>{locked.slice(0, 5).join(", ")}</strong>
              {locked.length > 5 && ` and ${locked.length - 5} more`} {locked.length > 1 ? "need" : "needs"} a password.
              The password is not stored, but the text is.
            </p>
            <PasswordForm onEnter={(password) => withEngine((api) => api.unlock(password))}>
              <button type="button" onClick={() => withEngine((api) => api.discard("locked"))}>
                Skip
              </button>
            </PasswordForm>
          </div>
        )}
        {notes.length > 0 && <Notes notes={notes} />}
      </div>
    </>
  );
}
