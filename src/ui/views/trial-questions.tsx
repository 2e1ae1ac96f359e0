import { useSignal } from "@preact/signals";
import type { Attempt, Method, Outcome } from "../../evaluate/outcomes.ts";
import { baselineOf, resultOf } from "../../evaluate/summary.ts";
import { methodName } from "../methods.ts";
import { exportTrial, outcomes, scores } from "../state/trial.ts";
import { Segmented } from "./segmented.tsx";

/** More than this many are left to the export. */
const SHOWN = 200;
const RESULTS = { win: "Wins", loss: "Losses", tie: "Ties" };

function Reply({ attempt: { select, answer, evidence } }: { attempt: Attempt }) {
  return (
    <details data-side={select}>
      <summary>
        <span class="muted">{methodName(select)}</span> {answer || "No answer"}
      </summary>
      <p class="muted" dir="auto">
        {evidence || "It was given no evidence."}
      </p>
    </details>
  );
}

function Row({ outcome, attempt }: { outcome: Outcome; attempt: Attempt }) {
  return (
    <li>
      <h3 dir="auto">{outcome.question}</h3>
      <p class="muted">Right answer: {outcome.answers.slice(0, 3).join(", or ") || "none"}</p>
      <Reply attempt={attempt} />
      {attempt !== baselineOf(outcome) && <Reply attempt={baselineOf(outcome)} />}
    </li>
  );
}

export function TrialQuestions() {
  const wanted = useSignal<Method>("gain");
  const shown = useSignal<keyof typeof RESULTS>("win");
  const rivals = scores.value.filter(({ margin }) => margin);
  const { select, margin } = rivals.find((row) => row.select === wanted.value) ?? rivals[0] ?? scores.value[0]!;
  const withResult = (result: string) =>
    outcomes.value.flatMap((outcome) => {
      const attempt = outcome.attempts.find((one) => one.select === select)!;
      return !margin || resultOf(outcome, attempt) === result ? { outcome, attempt } : [];
    });
  const rows = withResult(shown.value);
  return (
    <section aria-labelledby="questions-title">
      <h2 id="questions-title">
        {margin ? `${methodName(select)} against ${methodName(margin.over).toLowerCase()}` : "Answers"}
      </h2>
      <div class="actions">
        {margin && (
          <Segmented
            label="Questions to show"
            options={Object.entries(RESULTS).map(([result, name]) => [
              result as keyof typeof RESULTS,
              `${name} ${withResult(result).length}`,
            ])}
            value={shown.value}
            onChange={(next) => (shown.value = next)}
          />
        )}
        {rivals.length > 1 && (
          <select
            aria-label="Method"
            value={select}
            onChange={(event) => (wanted.value = event.currentTarget.value as Method)}
          >
            {rivals.map((row) => (
              <option key={row.select} value={row.select}>
                {methodName(row.select)}
              </option>
            ))}
          </select>
        )}
        <button type="button" onClick={exportTrial}>
          Export as CSV
        </button>
      </div>
      <ul class="outcomes">
        {rows.slice(0, SHOWN).map((row, i) => (
          <Row key={`${shown.value} ${i}`} {...row} />
        ))}
      </ul>
      {rows.length > SHOWN && <p class="muted">The export has the other {rows.length - SHOWN}.</p>}
    </section>
  );
}
