import { type Excerpt, type Hit, type Passage, titled } from "../core/documents.ts";
import { sum } from "../core/numbers.ts";
import { sentences } from "../core/sentences.ts";
import { terms } from "../core/terms.ts";

/** What gain selection needs from a collection's keyword index. */
export interface Keywords {
  search(terms: string[], top: number): Hit[];
  rarity(term: string): number;
}

export interface Sentence extends Excerpt {
  terms: Set<string>;
}

/** A passage taken apart once for a question. */
export interface Parsed {
  passage: Passage;
  terms: Set<string>;
  /** The terms of what the passage is about: the last part of its title, without a closing bracket. */
  subject: Set<string>;
  sentences: Sentence[];
}

/** Measures how much of a question a text covers. Rare words count for more. */
export class Coverage {
  readonly asked: Set<string>;
  private readonly weights: Map<string, number>;
  private readonly parsed = new Map<Passage, Parsed>();

  constructor(
    question: string,
    readonly keywords: Keywords,
  ) {
    this.asked = new Set(terms(question));
    this.weights = new Map([...this.asked].map((term) => [term, keywords.rarity(term)]));
  }

  /** The share of the question that is in `found` and not in `known`. */
  of(found: Set<string>, known?: Set<string>): number {
    const covered = [...this.weights].filter(([term]) => found.has(term) && !known?.has(term));
    return sum(covered.map(([, weight]) => weight)) / (sum(this.weights.values()) || 1);
  }

  parse(passage: Passage): Parsed {
    const known = this.parsed.get(passage) ?? {
      passage,
      terms: new Set(terms(titled(passage))),
      subject: new Set(terms(passage.title.replace(/^.*› | \([^()]*\)$/g, ""))),
      sentences: sentences(passage.text).map((span) => {
        return { ...span, passage, terms: new Set(terms(passage.text.slice(span.start, span.end))) };
      }),
    };
    this.parsed.set(passage, known);
    return known;
  }
}

/** The share of `part` that is in `whole`. */
export function shareIn(part: Set<string>, whole: Set<string>): number {
  return part.size && [...part].filter((term) => whole.has(term)).length / part.size;
}
