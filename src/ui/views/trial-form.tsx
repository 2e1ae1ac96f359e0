import { counted } from "../../core/amounts.ts";
import type { Method } from "../../evaluate/outcomes.ts";
import { METHOD_TEXTS } from "../methods.ts";
import {
  clearTrial,
  isRunning,
  keepForTuning,
  measures,
  methods,
  openQuestions,
  outcomes,
  problem,
  questions,
  runTrial,
  stopTrial,
} from "../state/trial.ts";
import { FileButton } from "./file-button.tsx";

const ALL = Object.keys(METHOD_TEXTS) as Method[];
/** How many are shown before "More methods". */
const COMMON = 4;

function Choice({ method }: { method: Method }) {
  const [name, meaning] = METHOD_TEXTS[method];
  const toggle = () => {
    clearTrial();
    methods.value = ALL.filter((other) => methods.value.includes(other) !== (other === method));
  };
  return (
    <label>
      <input type="checkbox" checked={methods.value.includes(method)} onChange={toggle} />
      {name} <span class="muted">{meaning}</span>
    </label>
  );
}

function Controls({ total }: { total: number }) {
  const done = outcomes.value.length;
  return (
    <>
      <fieldset class="choices" aria-label="Methods" disabled={isRunning.value}>
        {ALL.slice(0, COMMON).map((method) => (
          <Choice key={method} method={method} />
        ))}
        <details>
          <summary>More methods</summary>
          {ALL.slice(COMMON).map((method) => (
            <Choice key={method} method={method} />
          ))}
        </details>
        <label>
          <input type="checkbox" checked={measures.value} onChange={() => (measures.value = !measures.value)} />
          Plot relevance against measured gain <span class="muted">Takes about twice as long</span>
        </label>
      </fieldset>
      <div class="actions">
        {isRunning.value ? (
          <button type="button" onClick={stopTrial}>
            Pause
          </button>
        ) : (
          <button type="button" class="primary" disabled={!methods.value.length} onClick={runTrial}>
            {done && done < total ? "Resume" : "Run"}
          </button>
        )}
        <button type="button" class="quiet" onClick={keepForTuning}>
          Keep these answers for tuning
        </button>
      </div>
      {(isRunning.value || done > 0) && (
        <label class="progress">
          Answered {done.toLocaleString("en")} of {counted(total, "question")}
          <progress value={done} max={total} />
        </label>
      )}
    </>
  );
}

export function TrialForm() {
  const opened = questions.value;
  return (
    <section aria-labelledby="trial-title">
      <h2 id="trial-title">Test it on your questions</h2>
      <p>
        Give questions about your documents with their right answers, and see which way of choosing evidence answers
        them best. Use a CSV file with the columns <code>question</code> and <code>answer</code>, or JSON Lines.
      </p>
      <div class="actions">
        <FileButton
          accept=".csv,.tsv,.jsonl,.json"
          primary={!opened}
          disabled={isRunning.value}
          onChoose={(_, file) => openQuestions(file)}
        >
          Choose questions
        </FileButton>
        {opened && (
          <p class="muted">
            {opened.file}: {counted(opened.rows.length, "question")}
          </p>
        )}
      </div>
      {opened && <Controls total={opened.rows.length} />}
      {problem.value && (
        <p class="failure" role="alert">
          {problem.value}
        </p>
      )}
    </section>
  );
}
