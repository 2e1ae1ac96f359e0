/** Open-ended questions, each written from a few sentences that then serve as its reference answer. */
import { evidenceText, excerptText } from "../core/documents.ts";
import { at, chunks } from "../core/lists.ts";
import type { Message } from "../core/models.ts";
import { shuffled } from "../core/random.ts";
import { parsePassage } from "../gain/coverage.ts";
import { countWords } from "../rubric/verdicts.ts";
import type { QuestionKind } from "../train/questions.ts";

const SENTENCES = 2;
const WORDS = { fewest: 12, most: 90 };

const EXAMPLES = [
  [
    "Marlow Bridge\nSalt from winter gritting corroded its cables. It was closed to lorries in 1998.",
    "Why was Marlow Bridge closed to lorries?",
  ],
  [
    "Pump manual\nShut the inlet valve and unscrew the bowl. Rinse the filter in clean water and refit it.",
    "How is the pump's filter cleaned?",
  ],
  [
    "Irene Kovac\nShe studied law in Zagreb. She then worked as a reporter for ten years before she wrote The Salt Road.",
    "What did Irene Kovac do before she wrote The Salt Road?",
  ],
] as const;

export const OPEN_QUESTIONS: QuestionKind = {
  seedsOf: (passage, random) =>
    shuffled(chunks(parsePassage(passage).sentences, SENTENCES), random).flatMap((run) => {
      const excerpt = { passage, start: at(run, 0).start, end: at(run, -1).end };
      const words = countWords(excerptText(excerpt));
      return words < WORDS.fewest || words > WORDS.most ? [] : { evidence: [excerpt], answer: excerptText(excerpt) };
    }),
  prompt({ evidence }) {
    const turn = (text: string): Message => ({
      role: "user",
      content: `${text}\n\nWrite a why, how or what question that this text answers.`,
    });
    return [
      { role: "system", content: "You write one open question about a text. It takes a few sentences to answer." },
      ...EXAMPLES.flatMap(([text, content]): Message[] => [turn(text), { role: "assistant", content }]),
      turn(evidenceText(evidence)),
    ];
  },
};
