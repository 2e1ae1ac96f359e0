import type { ComponentChildren } from "preact";

interface StartProps {
  label: string;
  minutes: number;
  onStart: (minutes: number, form: FormData) => unknown;
  children?: ComponentChildren;
}

export function StartRun({ label, minutes, onStart, children }: StartProps) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    onStart(Number(form.get("minutes")), form);
  };
  return (
    <form class="actions" onSubmit={submit}>
      <button type="submit" class="primary">
        {label}
      </button>
      <label>
        for up to <input name="minutes" type="number" min="1" max="600" defaultValue={minutes} required /> minutes
      </label>
      {children}
    </form>
  );
}

interface ProgressProps {
  /** Such as "Tuning". */
  doing: string;
  running?: boolean;
  progress?: { text: string; spentMs: number; budgetMs: number };
  onPause: () => unknown;
  onResume: () => unknown;
}

export function RunProgress({ doing, running, progress, onPause, onResume }: ProgressProps) {
  return (
    <>
      <label class="progress">
        {running ? doing : "Paused"}: {progress?.text ?? "starting"}
        <progress value={progress?.spentMs ?? 0} max={progress?.budgetMs ?? 1} />
      </label>
      <div class="actions">
        <button
          type="button"
          class={running ? undefined : "primary"}
          onClick={() => (running ? onPause() : onResume())}
        >
          {running ? "Pause" : "Resume"} {doing.toLowerCase()}
        </button>
      </div>
    </>
  );
}

export function RunOutcome({ text, adopted, error }: { text?: string; adopted?: boolean; error?: string }) {
  return (
    <>
      {text && (
        <p class="note" role="status" data-side={adopted ? "gain" : undefined}>
          {text}
        </p>
      )}
      {error && (
        <p class="failure" role="alert">
          {error}
        </p>
      )}
    </>
  );
}
