import type { Passage } from "../core/documents.ts";
import type { Decoding, Message } from "../core/models.ts";
import { sentences } from "../core/sentences.ts";

export const PSEUDO_DECODING: Decoding = { maxTokens: 128, repetitionPenalty: 1.15 };
const UNKNOWN =
  /^\W*(?:I (?:do not|don['’]t) (?:know|have)|I['’]m (?:sorry|not)|I am (?:sorry|not)|Sorry|Unfortunately)/i;

export function pseudoPrompt(question: string): Message[] {
  const instruction = "From memory, write about 100 words of background that answer the question below.";
  return [
    { role: "system", content: 'You write short, factual passages. If you lack the facts, you say "I do not know."' },
    { role: "user", content: `${instruction}\nQuestion: ${question}` },
  ];
}

/** What the generator wrote as a passage of no document, or nothing if it said that it does not know. */
export function pseudoPassage(written: string): Passage | undefined {
  if (!written || UNKNOWN.test(written)) return undefined;
  const cutShort = !/[.!?]["”)]?$/.test(written);
  const text = written.slice(0, cutShort ? sentences(written).at(-2)?.end : undefined);
  return { id: "memory", document: "", title: "", text, start: 0 };
}
