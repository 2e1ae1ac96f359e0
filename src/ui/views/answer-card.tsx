import { counted } from "../../core/amounts.ts";
import type { Inquiry, Side } from "../state/asking.ts";
import { modelsReady } from "../state/engine.ts";
import { AnswerBody } from "./answer-body.tsx";

function waitingFor({ ranking, surveying }: Inquiry): string {
  if (surveying) return `Read ${surveying.read.toLocaleString("en")} of ${counted(surveying.of, "passage")}…`;
  if (!modelsReady.value) return "Waiting for the models. Your question is kept.";
  if (ranking?.widened) return "The first passages do not seem to say. Searching wider…";
  return ranking?.candidates.length ? "Reading the evidence…" : "Weighing the evidence…";
}

export function AnswerCard({ side, inquiry }: { side: Side; inquiry: Inquiry }) {
  const answer = inquiry[side];
  const done = typeof answer === "object";
  const ended = inquiry.error ?? (inquiry.stopped && "Stopped.");
  const label = side === "gain" ? "Answer with gain" : "Answer with relevance";
  return (
    <section class="answer" data-side={side} aria-label={label} aria-live="polite" aria-busy={!done && !ended}>
      <h2>{label}</h2>
      {done ? (
        <AnswerBody answer={answer} />
      ) : (
        <>
          {answer && (
            <p class="answer-text draft" data-length={inquiry.length}>
              {answer}
            </p>
          )}
          {ended ? (
            <p class={inquiry.error ? "failure" : "muted"}>
              {ended} {answer && "This text has not been checked against the evidence."}
            </p>
          ) : (
            <p class="muted working">{answer ? "Writing. Not checked yet…" : waitingFor(inquiry)}</p>
          )}
        </>
      )}
    </section>
  );
}
