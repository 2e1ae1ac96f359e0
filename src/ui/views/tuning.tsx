import { counted } from "../../core/amounts.ts";
import { describeProgress, describeResult } from "../../tune/report.ts";
import { state } from "../state/engine.ts";
import { exportSelector, importSelector, pauseTuning, resetSelector, startTuning, tuning } from "../state/tuning.ts";
import { Chart } from "./chart.tsx";
import { FileButton } from "./file-button.tsx";

function Start() {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    void startTuning(Number(new FormData(event.currentTarget as HTMLFormElement).get("minutes")));
  };
  return (
    <form class="actions" onSubmit={submit}>
      <button type="submit" class="primary">
        Tune on these documents
      </button>
      <label>
        for up to <input name="minutes" type="number" min="1" max="600" defaultValue="15" required /> minutes
      </label>
    </form>
  );
}

function Selector({ tuned, answers, paused }: NonNullable<typeof state.value.tuning>) {
  const reset = () =>
    confirm("Forget the tuned selector, any paused run and the answers kept for tuning?") && resetSelector();
  return (
    <div class="actions selector">
      <p class="muted">
        In use: {tuned ? "a selector tuned for these documents" : "the selector that Gainful ships with"}.{" "}
        {answers > 0 && `Tuning also learns from ${counted(answers, "answer")} that you gave.`}
      </p>
      {(tuned || paused || answers > 0) && (
        <button type="button" class="quiet" onClick={reset}>
          Reset
        </button>
      )}
      <button type="button" class="quiet" onClick={exportSelector}>
        Export selector
      </button>
      <FileButton accept=".safetensors" onChoose={(_, file) => importSelector(file)}>
        Import selector
      </FileButton>
    </div>
  );
}

export function Tuning() {
  const { running, result, error } = tuning.value;
  const stored = state.value.tuning;
  const progress = tuning.value.progress ?? (result ? undefined : stored?.paused);
  const losses = (result ?? progress)?.losses ?? [];
  return (
    <section class="tuning" aria-labelledby="tuning-title">
      <h2 id="tuning-title">Tune the selector</h2>
      <p>
        The model writes questions from your documents, measures which evidence helps it to answer them, and trains the
        selector on that. The result is used only if it wins on questions that it did not learn from. You can go on
        asking meanwhile.
      </p>
      {running || progress ? (
        <>
          <label class="progress">
            {running ? "Tuning" : "Paused"}: {progress ? describeProgress(progress) : "starting"}
            <progress value={progress?.spentMs ?? 0} max={progress?.budgetMs ?? 1} />
          </label>
          <div class="actions">
            <button
              type="button"
              class={running ? undefined : "primary"}
              onClick={running ? pauseTuning : () => startTuning()}
            >
              {running ? "Pause tuning" : "Resume tuning"}
            </button>
          </div>
        </>
      ) : (
        <Start />
      )}
      {result && (
        <p class="note" role="status" data-side={result.adopted ? "gain" : undefined}>
          {describeResult(result)}
        </p>
      )}
      {error && (
        <p class="failure" role="alert">
          {error}
        </p>
      )}
      {losses.length > 0 && (
        <Chart label="The loss at each training step" draw={(charts, width) => charts.lossChart(losses, width)} />
      )}
      {stored && !running && <Selector {...stored} />}
    </section>
  );
}
