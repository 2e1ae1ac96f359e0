import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { counted } from "../../core/amounts.ts";
import { FORMATS } from "../../documents/formats.ts";
import { chosen } from "../state/asking.ts";
import { documents, passageCount } from "../state/engine.ts";
import { addFrom, remove } from "../state/library.ts";
import { openDocument } from "../state/viewer.ts";
import { ConversationList } from "./conversation.tsx";
import { FileButton } from "./file-button.tsx";
import { LongList } from "./long-list.tsx";

const ACCEPTED = [...FORMATS.keys()].map((extension) => `.${extension}`).join(",");
const startsOpen = matchMedia("(min-width: 860px)").matches;
/** With more documents than this, a filter is offered. */
const FEW = 12;

export function AddFiles({ primary }: { primary?: boolean }) {
  return (
    <>
      <FileButton accept={ACCEPTED} multiple primary={primary} onChoose={addFrom}>
        Add files
      </FileButton>
      <FileButton folder onChoose={addFrom}>
        Add a folder
      </FileButton>
    </>
  );
}

const folderOf = (name = "") => name.slice(0, name.lastIndexOf("/") + 1);

function Entry({ name, passages }: { name: string; passages: number }) {
  const others = chosen.value.filter((other) => other !== name);
  const isChosen = others.length < chosen.value.length;
  return (
    <li>
      <input
        type="checkbox"
        aria-label={`Ask only in ${name}`}
        checked={isChosen}
        onChange={() => (chosen.value = isChosen ? others : [...others, name])}
      />
      <button
        type="button"
        class="name"
        aria-label={name}
        title={`${name}: ${counted(passages, "passage")}`}
        onClick={() => openDocument(name)}
      >
        {name.slice(folderOf(name).length)}
      </button>
      <button
        type="button"
        class="quiet"
        aria-label={`Remove ${name}`}
        onClick={() => confirm(`Remove ${name}?`) && remove(name)}
      >
        ×
      </button>
    </li>
  );
}

export function Library() {
  const filter = useSignal("");
  const matching = documents.value.filter(({ name }) => name.toLowerCase().includes(filter.value.toLowerCase()));
  return (
    <aside class="library" aria-label="Documents">
      <details open={startsOpen}>
        <summary>
          {counted(documents.value.length, "document")}{" "}
          <span class="muted">{counted(passageCount.value, "passage")}</span>
        </summary>
        {(documents.value.length > FEW || filter.value) && (
          <input
            type="search"
            aria-label="Filter by name"
            placeholder="Filter by name"
            onInput={({ currentTarget }) => (filter.value = currentTarget.value)}
          />
        )}
        <LongList items={matching}>
          {({ name, passages }, i) => (
            <Fragment key={name}>
              {folderOf(name) !== folderOf(matching[i - 1]?.name) && (
                <li class="folder muted">{folderOf(name) || "No folder"}</li>
              )}
              <Entry name={name} passages={passages} />
            </Fragment>
          )}
        </LongList>
        <div class="actions">
          <AddFiles />
        </div>
      </details>
      <ConversationList />
    </aside>
  );
}
