import { counted } from "../../core/amounts.ts";
import { describeProgress, describeResult } from "../../tune/report.ts";
import { state } from "../state/engine.ts";
import { exportSelector, importSelector, pauseTuning, resetSelector, startTuning, tuning } from "../state/tuning.ts";
import { Chart } from "./chart.tsx";
import { FileButton } from "./file-button.tsx";
import { RunOutcome, RunProgress, StartRun } from "./run-controls.tsx";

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
        <RunProgress
          doing="Tuning"
          running={running}
          progress={progress && { ...progress, text: describeProgress(progress) }}
          onPause={pauseTuning}
          onResume={startTuning}
        />
      ) : (
        <StartRun label="Tune on these documents" minutes={15} onStart={startTuning} />
      )}
      <RunOutcome text={result && describeResult(result)} adopted={result?.adopted} error={error} />
      {losses.length > 0 && (
        <Chart
          label="The loss at each training step"
          draw={(charts, width) => charts.stepChart("Loss", losses, width)}
        />
      )}
      {stored && !running && <Selector {...stored} />}
    </section>
  );
}
