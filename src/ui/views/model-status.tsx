import type { LadderState } from "../../browser/ladder.ts";
import { megabytes } from "../../core/amounts.ts";
import { sum } from "../../core/numbers.ts";
import { HUB } from "../../models/catalogue.ts";
import { LADDERS, ladders, proceed, state } from "../state/engine.ts";
import { currentSettings } from "../state/preferences.ts";

function Consent({ waiting }: { waiting: (LadderState & { phase: "consent" })[] }) {
  const { source } = currentSettings();
  const remote = typeof source === "string";
  const viaGitHub = source === HUB && state.value.generator?.device === "GPU";
  return (
    <div class="note">
      <p>
        <strong>Answers need models on this device.</strong>{" "}
        {new Intl.ListFormat("en-GB").format(waiting.map(({ name }) => name))} will come from{" "}
        {remote ? new URL(source).host : "your folder"}
        {viaGitHub && " and GitHub"}, once. Nothing of yours is sent.
      </p>
      <button type="button" class="primary" onClick={proceed}>
        {remote ? "Download" : "Load"} {megabytes(sum(waiting.map(({ bytes }) => bytes)))}
      </button>
    </div>
  );
}

function Loading({ ladder: { name, progress } }: { ladder: LadderState & { phase: "loading" } }) {
  if (!progress || progress.done >= progress.total) return <p class="progress working">Starting {name}…</p>;
  const { stage, model, done, total } = progress;
  return (
    <label class="progress">
      {stage === "download" ? `Downloading ${model}: ${megabytes(done)} of ${megabytes(total)}` : `Preparing ${model}`}
      <progress value={done} max={total} />
    </label>
  );
}

export function ModelStatus() {
  const waiting = ladders.value.filter((ladder) => ladder.phase === "consent");
  const failures = ladders.value.flatMap((ladder) =>
    ladder.phase === "failed" ? [`${ladder.name}: ${ladder.error}`] : [],
  );
  const problems = state.value.ended ? [] : [...new Set([...failures, state.value.problem ?? []].flat())];
  return (
    <>
      {ladders.value
        .flatMap(({ notices }) => notices)
        .map((notice) => (
          <p key={notice} class="note" data-tone="caution" role="status">
            {notice}
          </p>
        ))}
      {problems.length > 0 && (
        <div class="note" data-tone="bad" role="alert">
          <ul>
            {problems.map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
          <button type="button" onClick={proceed}>
            Try again
          </button>
        </div>
      )}
      {waiting.length > 0 && ladders.value.length === LADDERS && <Consent waiting={waiting} />}
      {ladders.value.map((ladder) => ladder.phase === "loading" && <Loading key={ladder.name} ladder={ladder} />)}
    </>
  );
}
