import { type Evidence, type Excerpt, excerptText, passageKey, type Span } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import type { Located, SelectorInput } from "../core/models.ts";
import { softmax, sum } from "../core/numbers.ts";
import { offersChoice } from "../core/question-forms.ts";
import { averageScore } from "../core/scoring.ts";
import { shareIn, terms } from "../core/terms.ts";
import type { Reading } from "./readings.ts";

/** What the answer may be, before the generator has said anything. */
export interface Guess {
  text: string;
  probability: number;
}

/** A guess and where it stands. One that stands in a title has an empty place, at the start of the text below. */
export interface Spot extends Guess {
  place: Excerpt;
  reading: Reading;
}

const ECHO_PENALTY = 1.5;

/** How far an answer only repeats the question, from 0 to 1. Naming one of the options on offer does not count. */
export function echoOf(question: string, answer: string): number {
  const words = new Set(terms(answer));
  if (!words.size) return 1;
  return offersChoice(question) ? 0 : shareIn(words, new Set(terms(question)));
}

/** From offsets in the text of some evidence to offsets in one of its passages. */
function placeOf({ start, end }: Span, evidence: Evidence, text: string): Excerpt {
  let place: Excerpt = { ...at(evidence, -1), start: at(evidence, -1).end };
  let limit = text.length;
  for (const excerpt of evidence.toReversed()) {
    const { length } = excerptText(excerpt);
    limit = text.lastIndexOf(excerptText(excerpt), limit - length);
    if (start >= limit + length) break;
    const moved = (offset: number) => excerpt.start + Math.min(length, Math.max(0, offset - limit));
    place = { passage: excerpt.passage, start: moved(start), end: moved(end) };
  }
  return place;
}

/** The locator's spans over all readings, likeliest first. A place that several readings hold gets their sum. */
export function findSpots(
  question: string,
  readings: (Reading & { input: SelectorInput })[],
  located: Located[],
): Spot[] {
  const shares = softmax(located.map(({ score }) => score));
  const all = readings.flatMap((reading, i) =>
    at(located, i).spans.map((span) => {
      const text = reading.input.text.slice(span.start, span.end);
      const probability = at(shares, i) * span.probability * Math.exp(-ECHO_PENALTY * echoOf(question, text));
      return { reading, text, probability, place: placeOf(span, reading.evidence, reading.input.text) };
    }),
  );
  const total = sum(all.map(({ probability }) => probability));
  for (const spot of all) spot.probability /= total;
  const merged = new Map<string, Spot>();
  for (const spot of ranked(all, ({ probability }) => probability)) {
    const key = `${spot.place.start} ${passageKey(spot.place.passage)} ${spot.text}`;
    const known = merged.get(key);
    if (known) known.probability += spot.probability;
    else merged.set(key, spot);
  }
  return ranked(merged.values(), ({ probability }) => probability);
}

/** The score, from 0 to 1, that an answer would get on average if the guesses' probabilities were right. */
export function expectedScore(answer: string, guesses: Guess[]): number {
  return sum(guesses.map(({ text, probability }) => probability * averageScore(answer, [text])));
}
