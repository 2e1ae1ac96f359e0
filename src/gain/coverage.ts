import {
  type Evidence,
  type Excerpt,
  excerptText,
  type Hit,
  type Passage,
  type Span,
  titled,
} from "../core/documents.ts";
import { at } from "../core/lists.ts";
import { sum } from "../core/numbers.ts";
import { refersBack, runInHeading, sentences } from "../core/sentences.ts";
import { shareIn, terms } from "../core/terms.ts";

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
  /** The name that its text opens with, if any. */
  lead?: Sentence;
  /** The terms of what the passage is about: the end of its title without a closing bracket, or else its lead. */
  subject: Set<string>;
  sentences: Sentence[];
}

/** A few capitalised words, up to a bracket, a stop or a first verb: "Ada Byrne (born…", "Pump 4 is…". */
const LEAD =
  /^(?!(?:He|She|It|They|This|These|His|Her|Its|There|In|On|After)\b)["“']?[\p{Lu}\p{N}].{1,79}?(?= ?\(|(?<!\b\p{Lu}|\bSt|\bDr|\bMr)[.:](?:\s|$)|\n|,? (?:is|was|are|were) )/u;

export function parsePassage(passage: Passage): Parsed {
  const { title, text } = passage;
  const withTerms = ({ start, end }: Span) => ({ start, end, passage, terms: new Set(terms(text.slice(start, end))) });
  const name = LEAD.exec(text)?.[0];
  const lead = name && name.split(" ").length <= 10 ? withTerms({ start: 0, end: name.length }) : undefined;
  // A clause's heading helps to find it, but a small model that is shown one gives it as the answer.
  const all = sentences(text).map(({ start, end }) => ({
    ...withTerms({ start, end }),
    start: start + runInHeading(text.slice(start, end)).length,
  }));
  // A heading that was run into the text is no sentence of its own.
  const hasHeading =
    !!lead && all.length > 1 && /^(?: ?\([^()]{0,30}\))?[.:]?$/.test(text.slice(lead.end, at(all, 0).end));
  return {
    passage,
    lead,
    terms: new Set(terms(titled(passage))),
    subject: title ? new Set(terms(title.replace(/^.*› | \([^()]*\)$/g, ""))) : (lead?.terms ?? new Set()),
    sentences: all.slice(Number(hasHeading)),
  };
}

/** An excerpt with what it takes to know who it speaks of. A title says that, and otherwise the passage's lead does. */
export function inContext({ passage, lead }: Parsed, { start, end }: Span): Evidence {
  const excerpt = { passage, start, end };
  if (!lead || start < lead.end) return [excerpt];
  const needsLead =
    !passage.title || (refersBack(excerptText(excerpt)) && !shareIn(lead.terms, new Set(terms(passage.title))));
  return needsLead ? [{ passage, start: 0, end: lead.end }, excerpt] : [excerpt];
}

/** Measures how much of a question a text covers. Rare words count for more. */
export class Coverage {
  readonly question: string;
  readonly keywords: Keywords;
  readonly asked: Set<string>;
  private readonly weights: Map<string, number>;
  private readonly parsed = new Map<Passage, Parsed>();

  constructor(question: string, keywords: Keywords) {
    this.question = question;
    this.keywords = keywords;
    this.asked = new Set(terms(question));
    this.weights = new Map([...this.asked].map((term) => [term, keywords.rarity(term)]));
  }

  /** The share of the question that is in `found` and not in `known`. */
  of(found: Set<string>, known?: Set<string>): number {
    const covered = [...this.weights].filter(([term]) => found.has(term) && !known?.has(term));
    return sum(covered.map(([, weight]) => weight)) / (sum(this.weights.values()) || 1);
  }

  parse(passage: Passage): Parsed {
    const known = this.parsed.get(passage) ?? parsePassage(passage);
    this.parsed.set(passage, known);
    return known;
  }
}
