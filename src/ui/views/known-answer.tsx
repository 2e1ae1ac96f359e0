import { useSignal } from "@preact/signals";
import { score } from "../format.ts";
import { type Measuring, measure, measuring, rows } from "../state/asking.ts";

function Outcome({ measuring: { answer, gains, error } }: { measuring: Measuring }) {
  if (error)
    return (
      <p class="failure" role="alert">
        {error}
      </p>
    );
  if (gains.length <= rows.value.length)
    return (
      <p class="muted working">
        Measuring {Math.max(1, gains.length)} of {rows.value.length}…
      </p>
    );
  return (
    <p class="muted" role="status">
      Measured for “{answer}”. With no evidence the gain is {score(gains[0] ?? 0)}, so anything higher helps. The most
      is {score(-Math.LN2)}.
    </p>
  );
}

export function KnownAnswer() {
  const open = useSignal(false);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    void measure(String(new FormData(event.currentTarget as HTMLFormElement).get("answer")).trim());
  };
  return (
    <>
      <button type="button" class="quiet" aria-expanded={open.value} onClick={() => (open.value = !open.value)}>
        I know the answer
      </button>
      {open.value && (
        <div class="known-answer">
          <p>
            Type it, and the model measures how much the words picked from each passage help it to say so. Your answer
            is kept for tuning.
          </p>
          <form onSubmit={submit}>
            <input
              name="answer"
              aria-label="The right answer"
              placeholder="The right answer"
              required
              autocomplete="off"
              spellcheck={false}
            />
            <button type="submit">Measure gains</button>
          </form>
          {measuring.value && <Outcome measuring={measuring.value} />}
        </div>
      )}
    </>
  );
}
