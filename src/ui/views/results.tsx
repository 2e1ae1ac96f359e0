import { type Inquiry, rows, view } from "../state/asking.ts";
import { AnswerCard } from "./answer-card.tsx";
import { Comparison } from "./comparison.tsx";
import { EvidenceList } from "./evidence-list.tsx";
import { KnownAnswer } from "./known-answer.tsx";
import { Memory } from "./memory.tsx";

function orderedBy({ ranking }: Inquiry): string {
  if (!ranking) return "Keyword matches";
  if (!ranking.relevant.length) return "Matches by keywords and meaning";
  if (!ranking.candidates.length || view.value === "relevance") return "Evidence by relevance";
  return view.value === "gain" ? "Evidence by predicted gain" : "How the ranks moved";
}

export function Results({ inquiry }: { inquiry: Inquiry }) {
  const side = view.value;
  const hasGains = !!inquiry.ranking?.candidates.length;
  return (
    <>
      <div class="answers">
        {(side === "both" ? (["relevance", "gain"] as const) : [side]).map((shown) => (
          <AnswerCard key={shown} side={shown} inquiry={inquiry} />
        ))}
      </div>
      <section class="evidence" aria-labelledby="evidence-title">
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
