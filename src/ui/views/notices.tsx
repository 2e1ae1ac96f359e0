import type { ComponentChildren } from "preact";
import { evicted } from "../state/collections.ts";
import { state, withEngine } from "../state/engine.ts";
import { isFileMissing, takeUpdate, update } from "../state/offline.ts";

interface Props {
  tone?: "caution" | "bad";
  action: string;
  onAct: () => unknown;
  children: ComponentChildren;
}

function Notice({ tone, action, onAct, children }: Props) {
  return (
    <div class="note" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      <p>{children}</p>
      <button type="button" onClick={onAct}>
        {action}
      </button>
    </div>
  );
}

/** What has happened to the app or to its storage, and what to do about it. */
export function Notices() {
  const { ended, notices = [] } = state.value;
  return (
    <>
      {ended && (
        <Notice tone="bad" action="Reload" onAct={takeUpdate}>
          {ended.message}
        </Notice>
      )}
      {evicted.value && (
        <Notice tone="bad" action="Dismiss" onAct={() => (evicted.value = false)}>
          The browser has deleted this collection, as it may when the disk runs short. Your own files are untouched. Add
          them again or import an archive, and ask the browser to keep your data under Collections.
        </Notice>
      )}
      {notices.length > 0 && (
        <Notice tone="caution" action="Dismiss" onAct={() => withEngine((api) => api.dismissNotices())}>
          {notices.join(" ")}
        </Notice>
      )}
      {update.value ? (
        <Notice action="Update" onAct={takeUpdate}>
          A new version of Gainful is ready. Your documents stay as they are.
          {update.value === "held" && " Close its other tabs first."}
        </Notice>
      ) : (
        isFileMissing.value && (
          <Notice tone="caution" action="Reload" onAct={takeUpdate}>
            Part of the app could not be loaded. Connect to the network and reload. Your documents stay as they are.
          </Notice>
        )
      )}
    </>
  );
}
