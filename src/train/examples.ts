import type { Evidence } from "../core/documents.ts";
import { ranked } from "../core/lists.ts";
import type { SelectorInput } from "../core/models.ts";
import { plausibility } from "../gain/features.ts";

/** A question with a known answer, and the evidence that the selector would see for it, the likeliest first. */
export interface Example {
  id: string;
  question: string;
  answers: string[];
  evidence: (SelectorInput & { key: string })[];
}

/** Names evidence by passage ids and offsets, so that labels can be kept without its text. */
function evidenceKey(evidence: Evidence): string {
  return evidence.map(({ passage, start, end }) => `${passage.id}:${start}-${end}`).join("+");
}

export function toExample(
  asked: Omit<Example, "evidence">,
  proposals: { evidence: Evidence; input: SelectorInput }[],
): Example {
  const evidence = proposals.map(({ evidence, input }) => ({ ...input, key: evidenceKey(evidence) }));
  return { ...asked, evidence: ranked(evidence, plausibility) };
}
