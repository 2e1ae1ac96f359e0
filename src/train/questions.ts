import { type Evidence, evidenceText, excerptText, type Passage } from "../core/documents.ts";
import type { Decoding, Message } from "../core/models.ts";
import { type Random, shuffled } from "../core/random.ts";
import { holdsAnswer } from "../core/scoring.ts";
import { shareIn, terms } from "../core/terms.ts";
import { inContext, parsePassage } from "../gain/coverage.ts";
import { NAME } from "../gain/hop.ts";

/** Some evidence, and the part of it that a question is to be written for. */
export interface Seed {
  evidence: Evidence;
  answer: string;
}

export interface QuestionKind {
  /** In a random order. */
  seedsOf(passage: Passage, random: Random): Seed[];
  prompt(seed: Seed): Message[];
}

export const QUESTION_DECODING: Decoding = { maxTokens: 28, oneLine: true };

const SENTENCE = { shortest: 30, longest: 320 };
/** A date, or a number with its unit. */
const FIGURE =
  /(?:\b\d{1,2} \p{Lu}\p{Ll}+ |\b\p{Lu}\p{Ll}+ \d{1,2}, )\d{4}|(?<![\w-])[$€£]?\d+(?:[.,:]\d+)*(?:%| (?!(?:and|or|in|by|to|at|the|of|on|as|for|with)\b)\p{Ll}+s\b)?/gu;
/** Up to four words that end a sentence after a preposition or a form of "be", for texts that have no names or figures. */
const ENDING = /(?<=\b(?:is|are|was|were|by|for|with|from|in|as|to) )(?:[\p{L}-]+ ){0,3}[\p{L}-]+(?=[.!]?$)/gu;

const EXAMPLES = [
  [
    "Marlow Bridge\nThe bridge, designed by Thomas Hale, opened on 12 June 1932.",
    "Thomas Hale",
    "Who designed Marlow Bridge?",
  ],
  [
    "Pump manual\nReplace the filter every 400 hours of use.",
    "400 hours",
    "How often should the pump's filter be replaced?",
  ],
  [
    "Irene Kovac\nShe studied law in Zagreb before she wrote The Salt Road.",
    "Zagreb",
    "Where did Irene Kovac study law?",
  ],
  ["Red Finch\nThe band split up in 2004, after its third album.", "2004", "When did the band Red Finch split up?"],
  [
    "Tides\nSpring tides are caused by the sun and moon lining up.",
    "the sun and moon lining up",
    "What causes spring tides?",
  ],
] as const;

/** A passage's seeds in a random order, one for each sentence that has something to ask about. */
export function seedsOf(passage: Passage, random: Random): Seed[] {
  const parsed = parsePassage(passage);
  return shuffled(parsed.sentences, random).flatMap((sentence) => {
    const text = excerptText(sentence);
    if (text.length < SENTENCE.shortest || text.length > SENTENCE.longest) return [];
    const spans = [NAME, FIGURE, ENDING].flatMap((pattern) => [...text.matchAll(pattern)]);
    const isNews = (span: string) => terms(span).length > 0 && shareIn(new Set(terms(span)), parsed.subject) < 0.5;
    const usable = spans.filter(({ 0: span, index }) => isNews(span) && (index > 0 || span.includes(" ")));
    return shuffled(usable, random)
      .slice(0, 1)
      .map(([answer]) => ({ answer, evidence: inContext(parsed, sentence) }));
  });
}

export function questionPrompt({ evidence, answer }: Seed): Message[] {
  const turn = (text: string, wanted: string): Message => ({
    role: "user",
    content: `${text}\n\nWrite a question whose answer is: ${wanted}`,
  });
  return [
    { role: "system", content: "You write one short question about a text. The question never contains its answer." },
    ...EXAMPLES.flatMap(([text, wanted, content]): Message[] => [turn(text, wanted), { role: "assistant", content }]),
    turn(evidenceText(evidence), answer),
  ];
}

/** Questions whose answer is a few words. */
export const SHORT_QUESTIONS: QuestionKind = { seedsOf, prompt: questionPrompt };

/** A real question, about its text, that does not give the answer away. */
export function isUsable(question: string, { evidence, answer }: Seed): boolean {
  const words = new Set(terms(question));
  const aboutText = shareIn(words, new Set(terms(evidenceText(evidence)))) >= 0.5;
  return question.endsWith("?") && words.size >= 2 && aboutText && !holdsAnswer(question, [answer]);
}
