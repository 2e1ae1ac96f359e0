import { type CheckedSentence, checkSentences, isVerdict, type Source } from "../answer/support.ts";
import { byPassage, type Evidence } from "../core/documents.ts";

export interface Answer {
  question: string;
  answer: string;
  /** `memory`: the words are the model's own. `none`: it declined. */
  source: "documents" | "memory" | "none";
  /** What the generator was given from the documents. */
  passages: Source[];
  sentences: CheckedSentence[];
  /** The pseudo-passage, when the answer was drawn from it. */
  memory?: string;
  ms: number;
}

export type Reply = Omit<Answer, "ms">;

export function declined(question: string): Reply {
  return { question, answer: "", source: "none", passages: [], sentences: [] };
}

/** An answer counts as coming from the documents only if the evidence bears some of it out. */
export function checkedReply(question: string, answer: string, evidence: Evidence): Reply {
  const given = byPassage(evidence);
  const passages = given
    .filter(({ passage }) => passage.document)
    .map(({ passage: { id, document, title, page }, text }) => ({ id, document, title, ...(page && { page }), text }));
  if (!answer) return { ...declined(question), passages };
  const sentences = checkSentences(answer, question, isVerdict(answer) ? [] : passages);
  const sourced = passages.length > 0 && (isVerdict(answer) || sentences.some(({ supported }) => supported));
  const memory = given.find(({ passage }) => !passage.document)?.text;
  return { question, answer, source: sourced ? "documents" : "memory", passages, sentences, ...(memory && { memory }) };
}
