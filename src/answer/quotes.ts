import { headingOf, type Span, titled } from "../core/documents.ts";
import { distinct, ranked } from "../core/lists.ts";
import { refersBack, sentences } from "../core/sentences.ts";
import { terms } from "../core/terms.ts";

/** A passage as the generator was given it. */
export interface Source {
  id: string;
  document: string;
  title: string;
  page?: number;
  text: string;
  /** Where `text` was taken from in the document's text. Its pieces are joined by a space. */
  spans: Span[];
}

export interface Citation {
  /** The id of one of the answer's passages. */
  passage: string;
  /** A sentence of that passage's text. */
  quote: string;
  document: string;
  page?: number;
  /** The quote's offsets in the document's text. */
  span: Span;
  /** The heading that it stands under, if it opens with a pronoun. */
  under?: string;
}

export interface Quote {
  citation: Citation;
  title: string;
  own: Set<string>;
  /** With those of the passage's title. */
  all: Set<string>;
}

/** A source's sentences. */
export function quotesOf({ id, document, title, page, text, spans }: Source): Quote[] {
  let offset = 0;
  const heading = headingOf(title);
  return spans.flatMap((piece) => {
    const shift = piece.start - offset;
    const found = sentences(text, { start: offset, end: piece.end - shift });
    offset = piece.end - shift + 1;
    return found.map(({ start, end }) => {
      const quote = text.slice(start, end);
      const span = { start: start + shift, end: end + shift };
      const citation = {
        passage: id,
        quote,
        document,
        ...(page && { page }),
        span,
        ...(heading && refersBack(quote) && { under: heading }),
      };
      return { citation, title, own: new Set(terms(quote)), all: new Set(terms(titled({ title, text: quote }))) };
    });
  });
}

/** Every sentence of some sources. */
export function citationsOf(sources: Source[]): Citation[] {
  return sources.flatMap(quotesOf).map(({ citation }) => citation);
}

/** The places that an answer cites, in the order of their first use, and each citation's number among them. */
export function numberCitations(answer: { citations: Citation[] }[]) {
  const keyOf = ({ document, span }: Citation) => `${span.start} ${document}`;
  const places = distinct(
    answer.flatMap(({ citations }) => citations),
    keyOf,
  );
  const keys = places.map(keyOf);
  return { places, numberOf: (citation: Citation) => keys.indexOf(keyOf(citation)) + 1 };
}

/** At most so many quotes, best first, that between them hold as many of the words as can be found. */
export function cover(words: string[], quotes: Quote[], most = Infinity): { cited: Quote[]; missing: string[] } {
  const overlap = (found: Set<string>) => words.filter((word) => found.has(word)).length;
  const [best] = most > 0 ? ranked(quotes, ({ all, own }) => overlap(all) + overlap(own) / 100 - own.size / 1e5) : [];
  if (!best || !overlap(best.all)) return { cited: [], missing: words };
  const rest = cover(
    words.filter((word) => !best.all.has(word)),
    quotes,
    most - 1,
  );
  return { cited: [best, ...rest.cited], missing: rest.missing };
}
