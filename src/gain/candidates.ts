import { type Evidence, type Excerpt, evidenceText, headingOf, type Span } from "../core/documents.ts";
import { at, distinct } from "../core/lists.ts";
import { isClosed } from "../core/question-forms.ts";
import type { Comparison, Rival } from "./comparison.ts";
import { type Coverage, inContext, type Sentence } from "./coverage.ts";
import type { Guess, Spot } from "./spots.ts";

/**
 * - `phrase`, `clause`: a few words, or some more, around a place where the answer may stand.
 * - `sentence`: the whole sentence there.
 * - `bridge`: a sentence that names something, then a sentence about it from another passage.
 * - `pair`: sentences about each of two things that the question compares.
 * - `passage`: a whole passage.
 */
export const EVIDENCE_KINDS = ["phrase", "clause", "sentence", "bridge", "pair", "passage"] as const;
export type EvidenceKind = (typeof EVIDENCE_KINDS)[number];

export interface Proposal {
  kind: EvidenceKind;
  evidence: Evidence;
  /** The whole sentences that it was cut from, after any that led to them. */
  context: Evidence;
  /** The guess that it was proposed for. */
  guess: Guess;
}

/** How many of the likeliest places get every kind of evidence, if they are at least so likely. */
const [LEADING, LEAST_PROBABILITY] = [4, 0.02];
/** The most words that are kept before and after a place. */
const REACH = { phrase: [3, 2], clause: [9, 5] } as const;
/** The probability that a comparison of years is given, against the locator's guesses. */
const SETTLED = 0.8;

function overlap(a: Excerpt, b: Excerpt): boolean {
  return a.passage === b.passage && (a.start === b.start || (a.start < b.end && b.start < a.end));
}

/** A place with the words around it, within its sentence and not across a comma or a bracket that closes a thought. */
function widened(
  { passage: { text }, start, end }: Excerpt,
  sentence: Span,
  [before, after]: readonly [number, number],
) {
  const lead = new RegExp(`(?<=^|\\s)(?:[^\\s;]*[^\\s,;)]\\s+){0,${before}}\\S*$`).exec(
    text.slice(sentence.start, start),
  );
  const tail = new RegExp(`^[^\\s,;()]*(?:\\s+[^\\s,;()]+){0,${start === end ? after + 3 : after}}`).exec(
    text.slice(end, sentence.end),
  );
  return { start: start - (lead?.[0].length ?? 0), end: end + (tail?.[0].length ?? 0) };
}

function whole(coverage: Coverage, sentences: Sentence[]): Evidence {
  return sentences.flatMap((sentence) => inContext(coverage.parse(sentence.passage), sentence));
}

export function wholeReading(
  evidence: Evidence,
  { text, probability }: Guess = { text: "", probability: 0 },
): Proposal {
  return { kind: "passage", evidence, context: evidence, guess: { text, probability } };
}

function around(
  coverage: Coverage,
  { place, reading, text, probability }: Spot,
): Record<Exclude<EvidenceKind, "pair">, Proposal> {
  const parsed = coverage.parse(place.passage);
  const touched = parsed.sentences.filter(({ start, end }) => end > place.start && start <= place.end);
  // A lead that was run into the text as a heading belongs to no sentence.
  const opening = touched[0] ?? at(parsed.sentences, 0);
  const span = { start: opening.start, end: (touched.at(-1) ?? opening).end };
  const inside = { ...place, start: Math.max(place.start, span.start), end: Math.max(place.end, span.start) };
  const sentence = inContext(parsed, span);
  const via = reading.link && reading.passage === place.passage ? whole(coverage, [reading.link.from]) : [];
  const context = [...via, ...sentence];
  const propose = (kind: EvidenceKind, evidence: Evidence) => ({
    kind,
    evidence,
    context,
    guess: { text, probability },
  });
  return {
    phrase: propose("phrase", inContext(parsed, widened(inside, span, REACH.phrase))),
    clause: propose("clause", inContext(parsed, widened(inside, span, REACH.clause))),
    sentence: propose("sentence", sentence),
    bridge: propose("bridge", context),
    passage: wholeReading(reading.evidence, { text, probability }),
  };
}

function nameOf({ parsed: { passage, lead } }: Rival): string {
  return headingOf(passage.title) || passage.text.slice(0, lead?.end);
}

/** Both orders, since a small model tends to name whichever it reads in one position, and each side alone. */
function compared(coverage: Coverage, { rivals, settled }: Comparison): Proposal[] {
  return [rivals, rivals.toReversed()].flatMap((order, i) => {
    const guess = { text: nameOf(at(order, 0)), probability: settled && i === 0 ? SETTLED : 0 };
    const [one, other] = order.map(({ sentences }) => whole(coverage, sentences)) as [Evidence, Evidence];
    const alone = whole(coverage, at(order, 0).sentences.slice(0, 1));
    const pair: Proposal = { kind: "pair", evidence: [...one, ...other], context: [...other, ...one], guess };
    return isClosed(coverage.question) ? [pair] : [pair, { ...pair, kind: "sentence", evidence: alone }];
  });
}

/** The evidence that gain is predicted for, and the guesses that the answers from it will be weighed against. */
export function proposeEvidence(coverage: Coverage, spots: Spot[], comparison?: Comparison) {
  const apart = spots.filter((spot, i) => !spots.slice(0, i).some((other) => overlap(spot.place, other.place)));
  const leading = apart.slice(0, LEADING).filter(({ probability }, i) => i === 0 || probability >= LEAST_PROBABILITY);
  const closed = isClosed(coverage.question);
  const forms = leading.map((spot) => around(coverage, spot));
  const pairs = comparison ? compared(coverage, comparison) : [];
  const located = [
    ...forms.flatMap(({ phrase, clause, sentence, bridge }) => [sentence, bridge, ...(closed ? [] : [clause, phrase])]),
    ...forms.slice(0, 1).map(({ passage }) => passage),
    // Every passage that was read gets its best sentence, so that each has a predicted gain.
    ...distinct(spots, ({ place }) => place.passage).map((spot) => around(coverage, spot).sentence),
  ];
  const share = comparison?.settled ? 1 - SETTLED : 1;
  const guesses: Guess[] = [
    ...pairs.slice(0, Number(share < 1)).map(({ guess }) => guess),
    ...spots.map(({ text, probability }) => ({ text, probability: share * probability })),
  ];
  const proposals = closed && pairs.length ? pairs : [...pairs, ...located];
  return {
    guesses: guesses.filter(({ probability }) => probability > 0.001),
    proposals: distinct(proposals, ({ evidence }) => evidenceText(evidence)),
  };
}
