import { isVerdict } from "../../answer/support.ts";
import { placeOf } from "../../core/documents.ts";
import { distinct } from "../../core/lists.ts";
import type { Answer } from "../../engine/answer.ts";
import { documentsAreSilent } from "../../engine/selection.ts";
import type { Inquiry, Side } from "../state/asking.ts";
import { modelsReady } from "../state/engine.ts";
import { Place } from "./place.tsx";

function waitingFor({ ranking }: Inquiry, side: Side): string {
  if (!modelsReady.value) return "Waiting for the models. Your question is kept.";
  if (!ranking?.candidates.length) return "Weighing the evidence…";
  if (side === "gain" && documentsAreSilent(ranking))
    return "Your documents do not seem to say. Asking the model's memory…";
  return "Reading the evidence…";
}

function Checked({ answer: { answer, source, sentences, context, memory } }: { answer: Answer }) {
  if (source === "none") return <p class="answer-text declined">Your documents do not answer this.</p>;
  const verdict = isVerdict(answer);
  const flagged = source === "documents" && !verdict ? sentences.filter(({ supported }) => !supported) : [];
  const spansAt = (place: string) => context.filter((one) => placeOf(one) === place).flatMap(({ spans }) => spans);
  const places = distinct(context, placeOf).flatMap((one, i) => [
    i > 0 && " · ",
    <Place key={placeOf(one)} source={one} spans={spansAt(placeOf(one))} />,
  ]);
  return (
    <>
      <p class="answer-text">
        {sentences.map((sentence, i) => (
          <span
            key={i}
            class={flagged.includes(sentence) ? "unsupported" : undefined}
            title={sentence.citations.map(({ quote }) => quote).join("\n")}
          >
            {sentence.text}{" "}
          </span>
        ))}
      </p>
      {source === "memory" ? (
        <p class="caution">
          <strong>From the model's memory,</strong> so it may be wrong.{" "}
          {memory ? "Your documents do not seem to answer this." : "No passage that it read has all these words."}
        </p>
      ) : (
        <p class="muted">
          {verdict ? "The model's reading of" : "From"} {places}
        </p>
      )}
      {flagged.length > 0 && <p class="caution">No passage bears out the underlined sentences.</p>}
    </>
  );
}

export function AnswerCard({ side, inquiry }: { side: Side; inquiry: Inquiry }) {
  const answer = inquiry[side];
  const done = typeof answer === "object";
  const ended = inquiry.error ?? (inquiry.stopped && "Stopped.");
  const label = side === "gain" ? "Answer with gain" : "Answer with relevance";
  return (
    <section
      class="answer"
      data-side={side}
      data-length={inquiry.length}
      aria-label={label}
      aria-live="polite"
      aria-busy={!done && !ended}
    >
      <h2>{label}</h2>
      {done ? (
        <Checked answer={answer} />
      ) : (
        <>
          {answer && <p class="answer-text">{answer}</p>}
          {ended ? (
            <p class={inquiry.error ? "failure" : "muted"}>
              {ended} {answer && "This text has not been checked against the evidence."}
            </p>
          ) : (
            <p class="muted working">{answer ? "Writing…" : waitingFor(inquiry, side)}</p>
          )}
        </>
      )}
    </section>
  );
}
