import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { counted } from "../../core/amounts.ts";
import { type Cell, STATUS_TEXTS } from "../../review/cells.ts";
import { scope } from "../state/asking.ts";
import { documents, withEngine } from "../state/engine.ts";
import { exportGrid, gridRun, pauseGrid, runGrid } from "../state/grid.ts";
import { openDocument } from "../state/viewer.ts";
import { ExportButtons } from "./export-buttons.tsx";

/** Empty rows that are drawn below the filled ones. */
const ROWS_AHEAD = 20;

function Outcome({ cell }: { cell?: Cell }) {
  if (!cell) return <td />;
  const { document, status, answer, cause } = cell;
  if (status !== "answered" || !answer) {
    return (
      <td class={status === "unread" ? "caution" : "muted"} title={cause}>
        {STATUS_TEXTS[status]}
      </td>
    );
  }
  return (
    <td dir="auto">
      <button
        type="button"
        class="place-link"
        title={answer.context.map(({ text }) => text).join("\n")}
        onClick={() =>
          openDocument(
            document,
            answer.context.flatMap(({ spans }) => spans),
          )
        }
      >
        {answer.answer}
      </button>
    </td>
  );
}

export function Grid() {
  const draft = useSignal("");
  useEffect(() => {
    void withEngine(async (api) => {
      const saved = await api.gridQuestions();
      draft.value ||= saved.join("\n");
    });
  }, []);
  const questions = [...new Set(draft.value.split("\n").map((line) => line.trim()))].filter(Boolean);
  const run = gridRun.value;
  const total = run ? run.questions.length * run.documents.length : 0;
  const isUnfinished = !!run && run.cells.length < total && `${run.questions}` === `${questions}`;
  return (
    <div class="lab">
      <section aria-labelledby="grid-title">
        <h2 id="grid-title">Ask every document</h2>
        <p>
          Each question goes to each of{" "}
          {scope.value.length ? "the ticked documents" : `your ${counted(documents.value.length, "document")}`} alone. A
          run that was paused or cut off goes on where it was.
        </p>
        <textarea
          class="grid-questions"
          aria-label="Questions, one a line"
          placeholder={"Who is the tenant?\nWhat is the monthly rent?"}
          value={draft.value}
          onInput={({ currentTarget }) => (draft.value = currentTarget.value)}
        />
        <div class="actions">
          {run?.running ? (
            <button type="button" onClick={pauseGrid}>
              Pause
            </button>
          ) : (
            <button type="button" class="primary" disabled={!questions.length} onClick={() => runGrid(questions)}>
              {isUnfinished ? "Resume" : "Fill the grid"}
            </button>
          )}
          {!!run?.cells.length && <ExportButtons save={exportGrid} />}
        </div>
        {run && (
          <label class="progress">
            Filled {run.cells.length} of {counted(total, "cell")}
            <progress value={run.cells.length} max={total} />
          </label>
        )}
        {run?.error && (
          <p class="failure" role="alert">
            {run.error}
          </p>
        )}
      </section>
      {run && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <section class="grid" aria-label="Answers by document" tabIndex={0}>
          <table>
            <thead>
              <tr>
                <th scope="col">Document</th>
                {run.questions.map((question) => (
                  <th key={question} scope="col">
                    {question}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {run.documents.slice(0, run.cells.length / run.questions.length + ROWS_AHEAD).map((document, row) => (
                <tr key={document}>
                  <th scope="row">{document}</th>
                  {run.questions.map((question, column) => (
                    <Outcome key={question} cell={run.cells[row * run.questions.length + column]} />
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </div>
  );
}
