import { signal } from "@preact/signals";
import { hasCode, messageOf } from "../../core/errors.ts";
import type { Cell } from "../../review/cells.ts";
import { download } from "../download.ts";
import { scope } from "./asking.ts";
import { documents, engine } from "./engine.ts";

export const gridRun = signal<
  { questions: string[]; documents: string[]; cells: Cell[]; running?: boolean; error?: string } | undefined
>(undefined);

let run = new AbortController();

export function pauseGrid(): void {
  run.abort();
}

export function clearGrid(): void {
  pauseGrid();
  gridRun.value = undefined;
}

/** Always from the first cell: answers that are stored come back at once. */
export async function runGrid(questions: string[]): Promise<void> {
  run = new AbortController();
  const { signal } = run;
  const names = scope.value.length ? scope.value : documents.value.map(({ name }) => name);
  const cells = new Map<string, Cell>();
  gridRun.value = { questions, documents: names, cells: [], running: true };
  const report = (cell: Cell) => {
    cells.set(JSON.stringify([cell.document, cell.question]), cell);
    if (!signal.aborted) gridRun.value &&= { ...gridRun.value, cells: [...cells.values()] };
  };
  const error = await engine()
    .then(({ api }) => api.grid(questions, { documents: names }, { signal, report }))
    .catch((cause: unknown) => (hasCode(cause, "aborted") ? undefined : messageOf(cause)));
  gridRun.value &&= { ...gridRun.value, running: false, error: error || undefined };
}

export async function exportGrid(format: "md" | "csv"): Promise<void> {
  const { cellEntry, exported } = await import("../../review/export.ts");
  download(
    `grid.${format}`,
    new Blob([exported(format, "Questions by document", gridRun.value?.cells.map(cellEntry) ?? [])]),
  );
}
