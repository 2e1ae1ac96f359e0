import { type Evidence, evidenceText, type Passage, type Span } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import type { SelectorInput } from "../core/models.ts";
import { shareIn } from "../core/terms.ts";
import { type Coverage, inContext, type Parsed } from "./coverage.ts";
import type { Link } from "./hop.ts";
import { joinsRows, partsRows, withoutOtherCodes } from "./rows.ts";

/** A text in which the locator looks for the answer: a passage, after the sentence that led to it if it is a hop away. */
export interface Reading {
  evidence: Evidence;
  passage: Passage;
  link?: Link;
  /** The question's terms are weighed against these. */
  terms: Set<string>;
  opening: boolean;
}

/** How many windows are read of each passage, in order of relevance, and of each link, in order of strength. */
const WINDOWS = { passages: [3, 2, 1, 1, 1], links: [2, 1, 1, 1, 1] };
/** In characters. A longer passage is read in runs of sentences. */
const LONGEST_WINDOW = 850;
/** Relevance logits span about -11 to 11. Dividing by this brings them near the other features. */
const RELEVANCE_SCALE = 5;

/** The best `count` windows of a passage. The first says what it is about, so it gets a head start. */
function windows(coverage: Coverage, parsed: Parsed, count: number, link?: Link): Reading[] {
  const runs: (Span & { terms: Set<string> })[] = [];
  const kept = new Set(withoutOtherCodes(coverage.question, parsed));
  for (const [i, sentence] of parsed.sentences.entries()) {
    if (!kept.has(sentence)) continue;
    const { start, end, terms } = sentence;
    const before = parsed.sentences[i - 1];
    const open =
      before && kept.has(before) && !partsRows(parsed.passage.text, before.end, start) ? runs.at(-1) : undefined;
    if (!open || end - open.start > LONGEST_WINDOW) runs.push({ start, end, terms });
    else Object.assign(open, { end, terms: new Set([...open.terms, ...terms]) });
  }
  const before = link ? inContext(coverage.parse(link.from.passage), link.from) : [];
  const readings = runs.map((run, i) => ({
    evidence: [...before, ...inContext(parsed, run)],
    passage: parsed.passage,
    link,
    terms: run.terms,
    opening: i === 0,
  }));
  const known = link?.from.terms ?? parsed.subject;
  return ranked(readings, ({ terms, opening }) => coverage.of(terms, known) + 0.15 * Number(opening)).slice(0, count);
}

export function proposeReadings(coverage: Coverage, byRelevance: Passage[], links: Link[]): Reading[] {
  return [
    ...byRelevance
      .slice(0, WINDOWS.passages.length)
      .flatMap((passage, rank) => windows(coverage, coverage.parse(passage), at(WINDOWS.passages, rank))),
    ...links
      .filter((link) => !joinsRows(link))
      .slice(0, WINDOWS.links.length)
      .flatMap((link, rank) => windows(coverage, link.to, at(WINDOWS.links, rank), link)),
  ];
}

/**
 * What the locator is told about a reading besides its words. A trained locator depends on this order.
 * `trailing` is how far a passage's relevance is below the best.
 */
export function readingInput(
  coverage: Coverage,
  { evidence, passage, link, terms, opening }: Reading,
  trailing: (passage: Passage) => number,
): SelectorInput {
  const [first, last] = [coverage.parse(link?.from.passage ?? passage), coverage.parse(passage)];
  const behind = ({ passage }: Parsed) => -Math.max(0, trailing(passage)) / RELEVANCE_SCALE;
  const hop = Number(!!link);
  const features = [
    behind(first),
    coverage.of(new Set([...first.subject, ...(link?.from.terms ?? []), ...last.subject, ...terms])),
    Number(behind(first) === 0),
    coverage.of(first.terms),
    shareIn(first.subject, coverage.asked),
    Number(opening),
    hop,
    hop * behind(last),
    hop * shareIn(last.subject, coverage.asked),
    link?.aboutness ?? 0,
    Number(!!link?.cued),
    link ? coverage.of(link.from.terms, first.subject) : 0,
    coverage.of(last.terms, first.terms),
    hop * coverage.of(first.terms),
  ];
  return { text: evidenceText(evidence), features };
}

/** A guess that needs no training: a reading from a relevant passage that covers much of the question. */
export function plausibility({ features }: SelectorInput): number {
  return at(features, 0) + 2 * at(features, 1);
}
