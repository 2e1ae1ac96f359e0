import { byPassage, type Evidence } from "../core/documents.ts";
import type { AnswerLength } from "./prompts.ts";
import type { Citation, Source } from "./quotes.ts";
import { type CheckedSentence, checkPhrase, isVerdict } from "./support.ts";

export interface Answer {
  question: string;
  answer: string;
  length: AnswerLength;
  /** `memory`: the words are the model's own. `none`: it declined. */
  source: "documents" | "memory" | "none";
  /** What the generator was given from the documents. */
  passages: Source[];
  /** The whole sentences that those were cut from, after any that led to them. */
  context: Source[];
  sentences: CheckedSentence[];
  /** How many tokens of evidence the generator read, over all its tries. */
  tokens: number;
  /** The pseudo-passage, when the answer was drawn from it. */
  memory?: string;
  /** Sentences of a long answer's draft that failed their check. They are not in `answer`. */
  removed?: string[];
  /** Whether the generator wrote it with an adapter. */
  aligned?: boolean;
  /** Sentences of several documents that disagree, with the cited one first. */
  rivals?: Citation[];
  /** When it declined: the passages that came nearest, and the model's own guess, which has no source. */
  nearest?: Source[];
  guess?: string;
  /** For a summary, a list or a calculation: what was done, and how many passages or rows were read. */
  survey?: { kind: "summary" | "list" | "table"; note: string; read: number; of: number };
  ms: number;
}

/** What the generator may be given, and the whole sentences that it comes from. */
export interface Offer {
  evidence: Evidence;
  context: Evidence;
}

export type Reply = Omit<Answer, "ms">;

export function declined(question: string): Reply {
  return { question, answer: "", length: "short", source: "none", passages: [], context: [], sentences: [], tokens: 0 };
}

export function sourcesOf(evidence: Evidence): Source[] {
  return byPassage(evidence)
    .filter(({ passage }) => passage.document)
    .map(({ passage: { id, document, title, page }, ...taken }) => ({
      id,
      document,
      title,
      ...(page && { page }),
      ...taken,
    }));
}

/** An answer counts as coming from the documents only if the evidence bears some of it out. */
export function checkedReply(question: string, answer: string, offer: Offer): Omit<Reply, "tokens"> {
  const [passages, context] = [sourcesOf(offer.evidence), sourcesOf(offer.context)];
  if (!answer) return { ...declined(question), passages, context };
  const sentences = [checkPhrase(answer, question, isVerdict(answer) ? [] : passages)];
  const sourced = passages.length > 0 && (isVerdict(answer) || sentences.some(({ supported }) => supported));
  const memory = byPassage(offer.evidence).find(({ passage }) => !passage.document)?.text;
  const source = sourced ? "documents" : "memory";
  return { question, answer, length: "short", source, passages, context, sentences, ...(memory && { memory }) };
}
