import { type Inquiry, rows, view } from "../state/asking.ts";
import { AnswerCard } from "./answer-card.tsx";
import { Comparison } from "./comparison.tsx";
import { Thread } from "./conversation.tsx";
import { EvidenceList } from "./evidence-list.tsx";
import { KnownAnswer } from "./known-answer.tsx";
import { Memory } from "./memory.tsx";
import { RubricPanel } from "./rubric-panel.tsx";

function orderedBy({ ranking, gain }: Inquiry): string {
  if (typeof gain === "object" && gain.source === "none" && view.value === "gain") return "The nearest passages";
  if (!ranking) return "Keyword matches";
  if (!ranking.relevant.length) return "Matches by keywords and meaning";
  if (!ranking.candidates.length || view.value === "relevance") return "Evidence by relevance";
  return view.value === "gain" ? "Evidence by predicted gain" : "How the ranks moved";
}

export function Results({ inquiry }: { inquiry: Inquiry }) {
  const side = view.value;
  const hasGains = !!inquiry.ranking?.candidates.length;
  const answer = side === "both" ? undefined : inquiry[side];
  const isGraded =
    typeof answer === "object" && answer.length === "long" && answer.source === "documents" && !answer.survey;
  return (
    <>
      <div class="answers">
        {(side === "both" ? (["relevance", "gain"] as const) : [side]).map((shown) => (
          <AnswerCard key={shown} side={shown} inquiry={inquiry} />
        ))}
      </div>
      {isGraded && side !== "both" && <RubricPanel side={side} answer={answer} />}
      <Thread />
      <section hidden={!inquiry.keywordHits} class="evidence" aria-labelledby="evidence-title">
        <header>
          <h2 id="evidence-title">{orderedBy(inquiry)}</h2>
          {hasGains && <KnownAnswer />}
        </header>
        {side === "both" && hasGains ? <Comparison /> : <EvidenceList side={side === "gain" ? "gain" : "relevance"} />}
        {inquiry.keywordHits && !rows.value.length && <p class="muted">No passage has these words.</p>}
        {side !== "relevance" && <Memory inquiry={inquiry} />}
      </section>
    </>
  );
}
