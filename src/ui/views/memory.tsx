import { evidenceText } from "../../core/documents.ts";
import type { Inquiry } from "../state/asking.ts";
import { Scores } from "./scores.tsx";

/** The pseudo-passage: scored like the rest, and kept apart from them. */
export function Memory({ inquiry: { memory } }: { inquiry: Inquiry }) {
  if (memory === undefined) return null;
  const text = typeof memory === "string" ? memory : memory && evidenceText(memory.evidence);
  return (
    <section class="memory" aria-label="The model's memory">
      <div class="body">
        <h3>The model's memory</h3>
        <p class="caution">Not from your documents, and often wrong. No answer here draws on it.</p>
        <p>{text ?? "The model says that it does not know."}</p>
      </div>
      {memory && typeof memory === "object" && <Scores relevance={memory.relevance} gain={memory.gain} />}
    </section>
  );
}
