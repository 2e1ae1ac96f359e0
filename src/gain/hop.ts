import { excerptText, type Passage } from "../core/documents.ts";
import { distinct, ranked } from "../core/lists.ts";
import { terms } from "../core/terms.ts";
import { type Coverage, type Parsed, type Sentence, shareIn } from "./coverage.ts";

/** A sentence that names something which the question does not, and another passage that speaks of it. */
export interface Link {
  from: Sentence;
  name: Set<string>;
  to: Parsed;
  /** 1 when the passage is about the name, 0 when it only mentions it. */
  aboutness: number;
  strength: number;
}

const SOURCES = 3;
const SENTENCES = 8;
const NAMES = 8;
const HITS = 6;
/** How many of a passage's first characters are taken to say what it is about. */
const OPENING = 60;

const WORD = "\\p{Lu}[\\p{L}\\p{N}'’&-]*(?:(?<=\\p{Lu})\\.)?";
const JOINER = " (?:(?:of|the|de|del|la|le|da|di|von|van|der|in|&) )*";
const NAME = new RegExp(`(?<![\\p{L}\\p{N}])${WORD}(?:${JOINER}${WORD})*(?: \\d+\\b)?`, "gu");

/** Capitalised names and codes, whole and in the parts that a preposition joins. */
function names(sentence: Sentence): Set<string>[] {
  const text = excerptText(sentence);
  const found = [...text.matchAll(NAME)]
    // Every sentence starts with a capital, so one plain word there is not taken for a name.
    .filter((match) => match.index > 0 || /[\s\d]|.\p{Lu}/u.test(match[0]))
    .flatMap(([name]) => [name, ...name.split(/ (?:of|in) /)]);
  return [...new Set(found)].map((name) => new Set(terms(name))).filter((name) => name.size > 0);
}

function aboutness(name: Set<string>, { subject, passage }: Parsed): number {
  const titleMatch = shareIn(name, subject) * shareIn(subject, name);
  const opening = new Set(terms(passage.text.slice(0, OPENING)));
  return Math.max(titleMatch, name.size > 1 && shareIn(name, opening) === 1 ? 0.6 : 0);
}

/**
 * Searches again with each new name in the best passages, together with what they leave unanswered.
 * `byRelevance` is the first search, best first. The strongest links come first, one for each passage found.
 */
export function findLinks(coverage: Coverage, byRelevance: Passage[]): Link[] {
  const links = byRelevance.slice(0, SOURCES).flatMap((passage, rank) => {
    const source = coverage.parse(passage);
    const unanswered = [...coverage.asked].filter((term) => !source.terms.has(term));
    const isNew = (name: Set<string>) =>
      [...name].some((term) => !coverage.asked.has(term) && !source.subject.has(term));
    const linksFor = (from: Sentence, name: Set<string>) => {
      const hits = coverage.keywords.search([...name, ...name, ...name, ...unanswered], HITS);
      const rarity = Math.min(
        1,
        Math.max(...[...name].map((term) => coverage.keywords.rarity(term))) / coverage.keywords.rarity(""),
      );
      return hits
        .filter((hit) => hit.passage !== passage)
        .map((hit) => coverage.parse(hit.passage))
        .filter((to) => shareIn(name, to.terms) === 1)
        .map((to) => {
          const about = aboutness(name, to);
          const fit = 2 * coverage.of(to.terms, source.terms) + coverage.of(from.terms) + coverage.of(source.terms);
          const strength = about + rarity + fit + (byRelevance.includes(to.passage) ? 0.2 : 0) - 0.25 * rank;
          return { from, name, to, aboutness: about, strength };
        });
    };
    return ranked(source.sentences, (sentence) => coverage.of(sentence.terms))
      .slice(0, SENTENCES)
      .flatMap((from) =>
        names(from)
          .filter(isNew)
          .slice(0, NAMES)
          .flatMap((name) => linksFor(from, name)),
      );
  });
  return distinct(
    ranked(links, (link) => link.strength),
    (link) => link.to,
  );
}
