import { GainfulError } from "../core/errors.ts";
import type { Decoding, Generator, Message } from "../core/models.ts";
import { isClosed, wantsLongAnswer } from "../core/question-forms.ts";

export type AnswerLength = "short" | "long";

export function lengthFor(question: string, wanted: AnswerLength | "auto" = "short"): AnswerLength {
  if (wanted !== "auto") return wanted;
  return wantsLongAnswer(question) ? "long" : "short";
}

interface Style {
  system: string;
  instruction: string;
  /** Evidence, question and answer. They come first in every prompt, so they are computed once. */
  examples: [string, string, string][];
  decoding: Decoding;
}

export const STYLES: Record<AnswerLength, Style> = {
  short: {
    system: "You answer questions with a few words taken from the text.",
    instruction: "Answer in a few words.",
    examples: [
      [
        "The Salt Road\nThe Salt Road is a 1987 novel by Irene Kovac.\nIrene Kovac\nIrene Kovac (born 4 May 1941 in Split) is a Croatian writer.",
        "Where was the author of The Salt Road born?",
        "Split",
      ],
      [
        "Marlow Bridge\nThe bridge, designed by Thomas Hale, opened on 12 June 1932 and is 410 metres long.",
        "when did marlow bridge open",
        "12 June 1932",
      ],
      [
        "Blue Harbour\nBlue Harbour is a 2004 film.\nNight Train\nNight Train is a 1961 film.",
        "Which film came out first, Night Train or Blue Harbour?",
        "Night Train",
      ],
      [
        "Orvale\nOrvale is a town in Canada.\nTessin\nTessin is a village in Germany.",
        "Are Orvale and Tessin in the same country?",
        "no",
      ],
      [
        "Red Finch\nRed Finch is a folk band from Leeds, founded in 1998 by the singer Paul Anders.",
        "Who started the folk band that formed in Leeds in 1998?",
        "Paul Anders",
      ],
    ],
    decoding: { maxTokens: 20, oneLine: true },
  },
  long: {
    system: "You answer questions in full sentences, using only what the text says.",
    instruction: "Answer in a short paragraph, using only the text above.",
    examples: [
      [
        "Marlow Bridge\nThe bridge opened in 1932. Salt from winter gritting corroded its cables, and it was closed to lorries in 1998. A repair was judged too costly.",
        "Why can lorries not use Marlow Bridge?",
        "Marlow Bridge was closed to lorries in 1998, because salt from winter gritting had corroded its cables. A repair was judged too costly.",
      ],
    ],
    decoding: { maxTokens: 200, oneLine: true, repetitionPenalty: 1.1 },
  },
};

/** In characters. */
const LONGEST_QUESTION = 2000;

export function checkQuestion(question: string): string {
  const trimmed = question.trim();
  if (!trimmed) throw new GainfulError("usage", "The question is empty.");
  if (trimmed.length <= LONGEST_QUESTION) return trimmed;
  throw new GainfulError("limit", `The question is over the limit of ${LONGEST_QUESTION} characters. Shorten it.`);
}

/** Added when a question wants yes or no. With only a "no" among the examples, the model hardly ever says yes. */
const YES_EXAMPLE: Style["examples"][number] = [
  "Mia Holt\nMia Holt is a Danish poet.\nJon Vester\nJon Vester is a Danish painter.",
  "Are Mia Holt and Jon Vester from the same country?",
  "yes",
];

function messages({ system, instruction, examples }: Style, question: string, evidence: string): Message[] {
  const turn = (text: string, asked: string): Message => ({
    role: "user",
    content: `${text && `${text}\n\n`}${instruction}\nQuestion: ${asked}`,
  });
  return [
    { role: "system", content: system },
    ...examples.flatMap(([text, asked, content]): Message[] => [turn(text, asked), { role: "assistant", content }]),
    turn(evidence, question),
  ];
}

/** The prompt that both answering and measuring use. `evidence` may be empty. */
export function answerPrompt(generator: Generator, length: AnswerLength, question: string, evidence: string): number[] {
  const style = STYLES[length];
  const examples = length === "short" && isClosed(question) ? [...style.examples, YES_EXAMPLE] : style.examples;
  return generator.prompt(messages({ ...style, examples }, question, evidence));
}

/** The examples that a short answer's prompt starts with. They are read ahead of the first question. */
export const examplesPrompt = (generator: Generator) => answerPrompt(generator, "short", "", "");
