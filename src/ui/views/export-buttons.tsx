import { showProblem } from "../state/engine.ts";

export function ExportButtons({ save }: { save: (format: "md" | "csv") => Promise<void> }) {
  return (
    <>
      <button type="button" class="quiet" onClick={() => save("md").catch(showProblem)}>
        Export Markdown
      </button>
      <button type="button" class="quiet" onClick={() => save("csv").catch(showProblem)}>
        Export CSV
      </button>
    </>
  );
}
