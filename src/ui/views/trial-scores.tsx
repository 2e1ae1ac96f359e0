import { counted } from "../../core/amounts.ts";
import { signed } from "../../core/numbers.ts";
import { countProbes, type MethodScore } from "../../evaluate/summary.ts";
import { score } from "../format.ts";
import { methodName } from "../methods.ts";
import { outcomes, scores } from "../state/trial.ts";
import { Chart } from "./chart.tsx";

const COLUMNS: [string, (row: MethodScore) => string][] = [
  ["Avg", ({ avg }) => score(avg)],
  [
    "Lead (95%)",
    ({ margin }) => (margin ? `${signed(margin.avg)} (${margin.interval.map(signed).join(" to ")})` : "baseline"),
  ],
  ["Contains", ({ containment }) => score(containment)],
  ["Exact", ({ em }) => score(em)],
  ["F1", ({ f1 }) => score(f1)],
  ["Recall", ({ recall }) => score(recall)],
  ["Tokens", ({ tokens }) => tokens.toFixed(0)],
  ["Seconds", ({ ms }) => score(ms / 1000)],
];

function Probes() {
  const probes = outcomes.value.flatMap((outcome) => outcome.probes);
  if (!probes.length) return null;
  const { holdAndHelp, holdYetMislead } = countProbes(outcomes.value);
  return (
    <section aria-labelledby="probes-title">
      <h2 id="probes-title">Relevance against measured gain</h2>
      <p>
        Each mark is one passage, given to the model alone. Of {counted(holdAndHelp + holdYetMislead, "passage")} with
        the answer in them, {holdYetMislead} still led to a wrong one.
      </p>
      <Chart
        label="Each passage's relevance and measured gain"
        draw={(charts, width) => charts.probesChart(probes, width)}
      />
      <ul class="legend muted">
        <li>○ holds the answer</li>
        <li>× does not</li>
        <li data-side="gain">right answer</li>
        <li data-tone="bad">wrong answer</li>
      </ul>
    </section>
  );
}

export function TrialScores() {
  const rows = scores.value;
  return (
    <>
      <section aria-labelledby="scores-title">
        <h2 id="scores-title">Scores</h2>
        <Chart
          label="Each method's Avg, as in the table below"
          draw={(charts, width) => charts.methodsChart(rows, width)}
        />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls sideways on a narrow screen */}
        <section class="table" aria-label="Scores by method" tabIndex={0}>
          <table>
            <thead>
              <tr>
                <th>Method</th>
                {COLUMNS.map(([name]) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr key={row.select} data-side={row.select}>
                  <th scope="row">{methodName(row.select)}</th>
                  {COLUMNS.map(([name, cell]) => (
                    <td key={name}>{cell(row)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
        <p class="muted">
          Avg is the mean of how often the reply contains your answer and of their word overlap (F1). A lead whose
          interval includes zero may be chance. Recall is how often the right evidence was found.
        </p>
      </section>
      <Probes />
    </>
  );
}
