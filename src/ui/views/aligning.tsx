import { describeAligned, describeAligning, describeStep } from "../../align/report.ts";
import type { AlignStep } from "../../align/step.ts";
import { counted } from "../../core/amounts.ts";
import { at } from "../../core/lists.ts";
import { shortName } from "../../models/catalogue.ts";
import { BUCKET_COLOURS } from "../buckets.ts";
import {
  aligning,
  exportAdapter,
  importAdapter,
  pauseAligning,
  resetAdapter,
  startAligning,
  switchAdapter,
} from "../state/aligning.ts";
import { state } from "../state/engine.ts";
import { questions } from "../state/trial.ts";
import { Chart } from "./chart.tsx";
import { FileButton } from "./file-button.tsx";
import { RunOutcome, RunProgress, StartRun } from "./run-controls.tsx";

function Start() {
  const own = questions.value?.rows.filter(({ answers }) => answers.length) ?? [];
  const start = (minutes: number, form: FormData) =>
    startAligning({
      minutes,
      questions: form.has("own") ? own.map(({ question, answers }) => ({ question, answers })) : [],
    });
  return (
    <StartRun label="Align on these documents" minutes={30} onStart={start}>
      {own.length > 0 && (
        <label>
          <input type="checkbox" name="own" /> on the {counted(own.length, "question")} of {questions.value?.file}
        </label>
      )}
    </StartRun>
  );
}

function Curves({ history }: { history: AlignStep[] }) {
  return (
    <>
      <p class="muted">{describeStep(at(history, -1))}</p>
      <Chart
        label="The reward at each step, whole and by bucket"
        draw={(charts, width) => charts.rewardChart(history, width)}
      />
      <ul class="legend">
        {Object.entries(BUCKET_COLOURS).map(([name, colour]) => (
          <li key={name} style={{ color: colour }}>
            ━ {name}
          </li>
        ))}
      </ul>
      <div class="pair">
        {(["kl", "words"] as const).map((gauge) => {
          const [label, values] = [
            gauge === "kl" ? "KL to the starting model" : "Length in words",
            history.map((row) => row[gauge]),
          ];
          return (
            <Chart
              key={gauge}
              label={`${label} at each step`}
              draw={(charts, width) => charts.stepChart(label, values, width)}
            />
          );
        })}
      </div>
    </>
  );
}

function Adapter({ adapter, paused }: NonNullable<typeof state.value.aligning>) {
  const reset = () => confirm("Forget the adapter and any paused alignment?") && resetAdapter();
  const model = adapter && shortName(adapter);
  return (
    <div class="actions selector">
      {adapter ? (
        <p>
          <label>
            <input
              type="checkbox"
              checked={adapter.on}
              onChange={(event) => switchAdapter(event.currentTarget.checked)}
            />{" "}
            Write long answers with the adapter
          </label>{" "}
          {model !== state.value.generator?.name && <span class="muted">It applies only while {model} answers.</span>}
        </p>
      ) : (
        <p class="muted">
          {paused ? "The paused run's adapter is not in use yet." : "This collection has no adapter."}
        </p>
      )}
      {(adapter || paused) && (
        <>
          <button type="button" class="quiet" onClick={reset}>
            Forget adapter
          </button>
          <button type="button" class="quiet" onClick={exportAdapter}>
            Export adapter
          </button>
        </>
      )}
      <FileButton accept=".zip,.safetensors" onChoose={(_, file) => importAdapter(file)}>
        Import adapter
      </FileButton>
    </div>
  );
}

export function Aligning() {
  const { running, result, error } = aligning.value;
  const { aligning: stored, generator } = state.value;
  const progress = aligning.value.progress ?? (result ? undefined : stored?.paused);
  const history = (result ?? progress)?.history ?? [];
  return (
    <section aria-labelledby="aligning-title">
      <h2 id="aligning-title">Align the answering model</h2>
      <p>
        The model writes four long answers to each of many questions, and learns from those that a rubric grades
        highest. The result is used only if it wins on questions that it did not learn from, and only for long answers.
        You can go on asking meanwhile.
      </p>
      {generator?.device === "GPU" ? (
        <p class="caution">
          This applies to the ONNX generator, not to WebLLM's compiled models such as {generator.name}. Choose a SmolLM2
          model in Settings to use it.
        </p>
      ) : running || progress ? (
        <RunProgress
          doing="Aligning"
          running={running}
          progress={progress && { ...progress, text: describeAligning(progress) }}
          onPause={pauseAligning}
          onResume={startAligning}
        />
      ) : (
        <Start />
      )}
      <RunOutcome text={result && describeAligned(result)} adopted={result?.adopted} error={error} />
      {history.length > 0 && <Curves history={history} />}
      {stored && !running && <Adapter {...stored} />}
    </section>
  );
}
