import { useSignal } from "@preact/signals";
import { inquiry } from "../state/asking.ts";
import { turns } from "../state/conversation.ts";
import { documents, state } from "../state/engine.ts";
import { addFrom } from "../state/library.ts";
import { page } from "../state/place.ts";
import { viewing } from "../state/viewer.ts";
import { AskBox } from "./ask-box.tsx";
import { Thread } from "./conversation.tsx";
import { Grid } from "./grid.tsx";
import { Imports } from "./imports.tsx";
import { Lab } from "./lab.tsx";
import { Library } from "./library.tsx";
import { ModelStatus } from "./model-status.tsx";
import { Notices } from "./notices.tsx";
import { Results } from "./results.tsx";
import { TopBar } from "./top-bar.tsx";
import { Viewer } from "./viewer.tsx";
import { Suggestions, Welcome } from "./welcome.tsx";

function Work() {
  if (page.value !== "ask") return page.value === "lab" ? <Lab /> : <Grid />;
  if (inquiry.value) return <Results inquiry={inquiry.value} />;
  return turns.value.length ? <Thread /> : <Suggestions />;
}

export function App() {
  const dragging = useSignal(false);
  const drag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dragging.value = event.type === "dragover";
    if (event.type === "drop") void addFrom(event);
  };
  const hasDocuments = documents.value.length > 0;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping is a shortcut for the Add files button
    <div class="app" onDragOver={drag} onDragLeave={drag} onDrop={drag} data-dragging={dragging.value}>
      <TopBar />
      <div class="columns">
        {hasDocuments && <Library />}
        <main>
          <Notices />
          {hasDocuments ? page.value === "ask" && <AskBox /> : state.value.documents && <Welcome />}
          <Imports />
          <ModelStatus />
          {hasDocuments && <Work />}
        </main>
      </div>
      {viewing.value && <Viewer {...viewing.value} />}
    </div>
  );
}
