import { titled } from "../core/documents.ts";
import { ranked } from "../core/lists.ts";
import { sentences } from "../core/sentences.ts";
import { terms } from "../core/terms.ts";

/** A passage as the generator was given it. */
export interface Source {
  id: string;
  document: string;
  title: string;
  page?: number;
  text: string;
}

export interface Citation {
  /** The id of one of the answer's passages. */
  passage: string;
  /** A sentence of that passage's text. */
  quote: string;
}

export interface CheckedSentence {
  text: string;
  supported: boolean;
  citations: Citation[];
}

function quotesOf(sources: Source[]) {
  return sources.flatMap(({ id, title, text }) =>
    sentences(text).map(({ start, end }) => {
      const quote = text.slice(start, end);
      return {
        citation: { passage: id, quote },
        own: new Set(terms(quote)),
        all: new Set(terms(titled({ title, text: quote }))),
      };
    }),
  );
}

/**
 * Checks each sentence of an answer by its words. It is supported when every content word stands in the sources or
 * in the question, and at least half in the sources. This shows where the words came from, not that they are true.
 */
export function checkSentences(answer: string, question: string, sources: Source[]): CheckedSentence[] {
  const quotes = quotesOf(sources);
  const asked = new Set(terms(question));
  return sentences(answer).map(({ start, end }) => {
    const text = answer.slice(start, end);
    const words = [...new Set(terms(text))];
    const citations: Citation[] = [];
    let missing = words;
    for (;;) {
      const overlap = (found: Set<string>) => missing.filter((word) => found.has(word)).length;
      const [best] = ranked(quotes, ({ all, own }) => overlap(all) + overlap(own) / 100);
      if (!best || !overlap(best.all)) break;
      citations.push(best.citation);
      missing = missing.filter((word) => !best.all.has(word));
    }
    const supported =
      2 * missing.length <= words.length && citations.length > 0 && missing.every((word) => asked.has(word));
    return { text, supported, citations: supported ? citations : [] };
  });
}

/** A bare yes or no is drawn from the evidence without standing in it. */
export function isVerdict(answer: string): boolean {
  return /^(?:yes|no)\W*$/i.test(answer);
}
