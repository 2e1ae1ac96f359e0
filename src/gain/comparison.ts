import { excerptText, type Passage } from "../core/documents.ts";
import { ranked } from "../core/lists.ts";
import { offersChoice } from "../core/question-forms.ts";
import { shareIn, terms } from "../core/terms.ts";
import type { Coverage, Parsed, Sentence } from "./coverage.ts";
import { type Link, linksFrom } from "./hop.ts";

/** One of two things that a question names, and the sentences that speak for it. */
export interface Rival {
  parsed: Parsed;
  sentences: Sentence[];
  year?: number;
}

export interface Comparison {
  rivals: [Rival, Rival];
  /** Whether the question asks which came earlier or later, and their years say that it is the first rival. */
  settled: boolean;
}

const COMPARES = /\b(?:or|out of|both|between|same|common|than)\b/i;
const EARLIER = /\b(?:earl(?:ier|iest)|first|old(?:er|est))\b/;
const LATER = /\b(?:lat(?:er|est)|last|young(?:er|est)|new(?:er|est)|recent(?:ly)?)\b/;
/** "Whose author is older": what is compared is a hop away from what is named. */
const INDIRECT = /\b(?:whose|has (?:the|an?)|with the)\b/;
const YEAR = /\b(?:1\d|20)\d\d\b/g;

/** A passage that opens with a life's two years gives the second for a death. */
function dated(coverage: Coverage, parsed: Parsed, wording: string): Pick<Rival, "year"> & { sentence?: Sentence } {
  const years = (sentence: Sentence) => excerptText(sentence).match(YEAR) ?? [];
  const match = (sentence: Sentence) =>
    coverage.of(sentence.terms, parsed.subject) + 0.3 * Number(sentence === parsed.sentences[0]);
  const withYears = parsed.sentences.filter((sentence) => years(sentence).length > 0);
  const [sentence] = ranked(
    withYears.length && (EARLIER.test(wording) || LATER.test(wording)) ? withYears : parsed.sentences,
    match,
  );
  const found = sentence ? years(sentence) : [];
  const year = /\b(?:died?|death)\b/.test(wording) ? found.at(found.length > 1 ? 1 : 0) : found[0];
  return { sentence, year: year ? Number(year) : undefined };
}

function rivalOf(coverage: Coverage, parsed: Parsed, wording: string): Rival {
  const fit = ({ aboutness, cued, strength }: Link) => 2 * aboutness + 2 * Number(cued) + strength;
  const [link] = INDIRECT.test(wording) ? ranked(linksFrom(coverage, parsed), fit).filter(({ cued }) => cued) : [];
  const { sentence, year } = dated(coverage, link?.to ?? parsed, wording);
  return { parsed, year, sentences: [link?.from ?? [], sentence ?? []].flat() };
}

/** The two passages whose subjects a comparing question names, if there are such. Its wording is read in English. */
export function findComparison(coverage: Coverage, byRelevance: Passage[]): Comparison | undefined {
  if (!COMPARES.test(coverage.question)) return undefined;
  const named = byRelevance
    .map((passage) => coverage.parse(passage))
    .filter(({ subject, sentences }) => sentences.length > 0 && shareIn(subject, coverage.asked) > 0.6);
  const titleTerms = ({ passage, subject }: Parsed) => new Set([...subject, ...terms(passage.title)]);
  const [first] = ranked(named, (parsed) => coverage.of(titleTerms(parsed)));
  const [second] = ranked(named, (parsed) => coverage.of(titleTerms(parsed), first && titleTerms(first)));
  if (!first || !second || !coverage.of(second.subject, titleTerms(first))) return undefined;

  const isName = (word: string) => terms(word).some((term) => first.subject.has(term) || second.subject.has(term));
  // In "Which came first, First Light or…", the capital tells the name from the word.
  const isPlain = (word: string) =>
    /^\p{Ll}/u.test(word) && coverage.question.includes(word.replace(/./, (letter) => letter.toUpperCase()));
  const wording = coverage.question
    .replace(/[\p{L}\p{N}]+/gu, (word) => (isName(word) && !isPlain(word) ? "" : word))
    .toLowerCase();
  const [a, b] = [rivalOf(coverage, first, wording), rivalOf(coverage, second, wording)];
  const direction = Number(EARLIER.test(wording)) - Number(LATER.test(wording));
  const lead = a.year && b.year && offersChoice(coverage.question) ? direction * (b.year - a.year) : 0;
  return { rivals: lead < 0 ? [b, a] : [a, b], settled: lead !== 0 };
}
