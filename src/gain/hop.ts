import { excerptText, type Passage } from "../core/documents.ts";
import { distinct, ranked } from "../core/lists.ts";
import { shareIn, terms } from "../core/terms.ts";
import type { Coverage, Parsed, Sentence } from "./coverage.ts";

/** A sentence that names something which the question does not, and another passage that speaks of it. */
export interface Link {
  from: Sentence;
  to: Parsed;
  /** 1 when the passage is about the name, 0 when it only mentions it. */
  aboutness: number;
  /** Whether a word of the question leads up to the name, as "director" does in "directed by". */
  cued: boolean;
  strength: number;
}

interface Named {
  name: Set<string>;
  /** The terms that lead up to it. */
  before: string[];
}

const SOURCES = 3;
const SENTENCES = 8;
const NAMES = 8;
const HITS = 6;
/** How many of a passage's first characters are taken to say what it is about. */
const OPENING = 60;
/** How many characters before a name may cue it, and how many first letters of a cue must match. */
const [CUE_REACH, CUE_LETTERS] = [28, 5];

const WORD = "\\p{Lu}[\\p{L}\\p{N}'’&-]*(?:(?<=\\p{Lu})\\.)?";
const JOINER = " (?:(?:of|the|de|del|la|le|da|di|von|van|der|in|&) )*";
export const NAME = new RegExp(`(?<![\\p{L}\\p{N}])${WORD}(?:${JOINER}${WORD})*(?: \\d+\\b)?`, "gu");

/** Capitalised names and codes, whole and in the parts that a preposition joins. */
function names(sentence: Sentence): Named[] {
  const text = excerptText(sentence);
  const found = [...text.matchAll(NAME)]
    // Every sentence starts with a capital, so one plain word there is not taken for a name.
    .filter((match) => match.index > 0 || /[\s\d]|.\p{Lu}/u.test(match[0]))
    .flatMap(({ 0: whole, index }) => [whole, ...whole.split(/ (?:of|in) /)].map((part) => ({ part, index })));
  return distinct(found, ({ part }) => part)
    .map(({ part, index }) => ({
      name: new Set(terms(part)),
      before: terms(text.slice(Math.max(0, index - CUE_REACH), index)),
    }))
    .filter(({ name }) => name.size > 0);
}

function aboutness(name: Set<string>, { subject, lead, passage }: Parsed): number {
  const match = (other = new Set<string>()) => shareIn(name, other) * shareIn(other, name);
  const opening = new Set(terms(passage.text.slice(0, OPENING)));
  return Math.max(match(subject), match(lead?.terms), name.size > 1 && shareIn(name, opening) === 1 ? 0.6 : 0);
}

/** Searches again with each new name in a passage, together with what the passage leaves unanswered. */
export function linksFrom(coverage: Coverage, source: Parsed): Link[] {
  const { asked, keywords } = coverage;
  const unanswered = [...asked.difference(source.terms)];
  const cues = [...asked].filter((term) => !source.subject.has(term)).map((term) => term.slice(0, CUE_LETTERS));
  const isNew = ({ name }: Named) => !name.difference(asked).isSubsetOf(source.subject);
  const linksFor = (from: Sentence, { name, before }: Named) => {
    const cued = before.some((term) => cues.includes(term.slice(0, CUE_LETTERS)));
    const rarity = Math.min(1, Math.max(...[...name].map((term) => keywords.rarity(term))) / keywords.rarity(""));
    return keywords
      .search([...name, ...name, ...name, ...unanswered], HITS)
      .filter((hit) => hit.passage !== source.passage)
      .map((hit) => coverage.parse(hit.passage))
      .filter((to) => shareIn(name, to.terms) === 1)
      .map((to) => {
        const about = aboutness(name, to);
        const fit = 2 * coverage.of(to.terms, source.terms) + coverage.of(from.terms) + coverage.of(source.terms);
        return { from, to, aboutness: about, cued, strength: about + rarity + fit + 0.3 * Number(cued) };
      });
  };
  return ranked(source.sentences, (sentence) => coverage.of(sentence.terms))
    .slice(0, SENTENCES)
    .flatMap((from) =>
      names(from)
        .filter(isNew)
        .slice(0, NAMES)
        .flatMap((named) => linksFor(from, named)),
    );
}

/** Links from the best of the first search's passages. The strongest come first, one for each passage found. */
export function findLinks(coverage: Coverage, byRelevance: Passage[]): Link[] {
  const links = byRelevance.slice(0, SOURCES).flatMap((passage, rank) =>
    linksFrom(coverage, coverage.parse(passage)).map((link) => ({
      ...link,
      strength: link.strength + 0.2 * Number(byRelevance.includes(link.to.passage)) - 0.25 * rank,
    })),
  );
  return distinct(
    ranked(links, (link) => link.strength),
    (link) => link.to,
  );
}
