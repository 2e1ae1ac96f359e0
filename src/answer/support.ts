import { type Span, titled } from "../core/documents.ts";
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
  /** Where `text` was taken from in the document's text. */
  spans: Span[];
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

interface Quote {
  citation: Citation;
  own: Set<string>;
  /** With those of the passage's title. */
  all: Set<string>;
}

function quotesOf({ id, title, text }: Source): Quote[] {
  return sentences(text).map(({ start, end }) => {
    const quote = text.slice(start, end);
    const all = new Set(terms(titled({ title, text: quote })));
    return { citation: { passage: id, quote }, own: new Set(terms(quote)), all };
  });
}

/** Few quotes that between them hold as many of the words as can be found. */
function cover(words: string[], quotes: Quote[]): { citations: Citation[]; missing: string[] } {
  const overlap = (found: Set<string>) => words.filter((word) => found.has(word)).length;
  const [best] = ranked(quotes, ({ all, own }) => overlap(all) + overlap(own) / 100);
  if (!best || !overlap(best.all)) return { citations: [], missing: words };
  const rest = cover(
    words.filter((word) => !best.all.has(word)),
    quotes,
  );
  return { citations: [best.citation, ...rest.citations], missing: rest.missing };
}

/**
 * Checks each sentence of an answer by its words. It is supported when one passage holds at least half of its content
 * words and the question holds the rest. Small models splice passages into claims that neither makes, so two do not
 * count. This shows where the words came from, not that they are true.
 */
export function checkSentences(answer: string, question: string, sources: Source[]): CheckedSentence[] {
  const passages = sources.map(quotesOf);
  const asked = new Set(terms(question));
  return sentences(answer).map(({ start, end }) => {
    const text = answer.slice(start, end);
    const words = [...new Set(terms(text))];
    const covers = passages
      .map((quotes) => cover(words, quotes))
      .filter(({ missing }) => 2 * missing.length <= words.length && missing.every((word) => asked.has(word)));
    const citations = ranked(covers, ({ missing }) => -missing.length)[0]?.citations ?? [];
    return { text, supported: citations.length > 0, citations };
  });
}

/** A bare yes or no is drawn from the evidence without standing in it. */
export function isVerdict(answer: string): boolean {
  return /^(?:yes|no)\W*$/i.test(answer);
}
