import type { Settings } from "../../browser/settings.ts";
import { ladders } from "../state/engine.ts";
import { preferences } from "../state/preferences.ts";
import { GPU_CHOICES } from "../views/gpu-choices.ts";
import { ModelStatus } from "../views/model-status.tsx";
import { STAGES } from "./stages.ts";
import { figures, phase, run, save, settled, start } from "./state.ts";

const VERDICTS = { consent: "Not downloaded", loading: "Starting", ready: "Passed", failed: "Not running" };

function SelfTests() {
  return (
    <section>
      <h2>Self-tests</h2>
      <p class="muted">
        Each model is checked against known values as it starts. One that fails on the GPU moves to the CPU, and a note
        says why.
      </p>
      <label>
        Graphics processor{" "}
        <select
          value={preferences.value.gpu}
          disabled={phase.value === "running"}
          onChange={(event) => start(event.currentTarget.value as Settings["gpu"])}
        >
          {GPU_CHOICES.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <table aria-label="Self-tests">
        <tbody>
          {ladders.value.map(({ name, device, phase }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{device}</td>
              <td>{VERDICTS[phase]}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Timings() {
  const pending = { waiting: "", running: "…", finished: "Not run" }[phase.value];
  return (
    <section>
      <h2>Speed</h2>
      <p class="muted">
        The test runs on the sample handbook, apart from your documents. Keep this tab in front and other work paused.
      </p>
      <table aria-label="Speed" aria-busy={phase.value === "running"}>
        <tbody>
          {STAGES.map(({ name, label }) => {
            const figure = figures.value[name];
            return (
              <tr key={name}>
                <th scope="row">{label}</th>
                <td>
                  {figure ? `${Math.round(figure.value).toLocaleString("en")} ${figure.unit}` : pending}
                  {figure?.detail && <p class="muted">{figure.detail}</p>}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <div class="actions">
        {phase.value === "finished" ? (
          <>
            <button type="button" class="primary" onClick={save}>
              Save the result
            </button>
            <button type="button" onClick={() => start()}>
              Start again
            </button>
          </>
        ) : (
          <button type="button" class="primary" disabled={!settled.value || phase.value === "running"} onClick={run}>
            Run the test
          </button>
        )}
      </div>
    </section>
  );
}

export function SpeedPage() {
  return (
    <>
      <header class="top-bar">
        <img src="icon.svg" alt="" width="26" height="26" />
        <h1>Test this device</h1>
        <nav aria-label="Pages">
          <a href="./">Back to Gainful</a>
        </nav>
      </header>
      <main class="speed">
        <ModelStatus />
        <div class="lab">
          <SelfTests />
          <Timings />
        </div>
      </main>
    </>
  );
}
