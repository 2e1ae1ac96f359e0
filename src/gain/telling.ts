/** Which sentences a long answer draws on. */
import { type Evidence, type Excerpt, excerptText, passageKey } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import { argmax, logistic, sum } from "../core/numbers.ts";
import { shareIn, terms } from "../core/terms.ts";
import type { Spot } from "./spots.ts";
import WEIGHTS from "./telling-weights.json" with { type: "json" };

export interface Weighed {
  sentence: Excerpt;
  /** Its place in its passage, from 0. */
  place: number;
  gain: number;
  relevance: number;
}

const MOST_SENTENCES = 6;
/** A sentence that has this much of its words in a chosen one says nothing new. */
const REPEAT = 0.8;

export function spotsIn<Placed extends Pick<Spot, "place">>(
  { passage, start, end }: Excerpt,
  spots: Placed[],
): Placed[] {
  return spots.filter(
    ({ place }) => passageKey(place.passage) === passageKey(passage) && place.start >= start && place.start < end,
  );
}

/** The weights depend on this order. */
export function tellingFeatures(all: Weighed[], spots: Pick<Spot, "place" | "probability">[]): number[][] {
  const [gain, relevance] = (["gain", "relevance"] as const).map((name) => Math.max(...all.map((one) => one[name])));
  const masses = all.map(({ sentence }) => sum(spotsIn(sentence, spots).map(({ probability }) => probability)));
  return all.map((one, i) => [
    1,
    (one.gain - gain!) / 4,
    (one.relevance - relevance!) / 3,
    Math.log(at(masses, i) + 0.01) / 3,
    Number(one.place === 0),
    Math.min(one.place, 10) / 5,
    Number(one.place > 0 && i === argmax(masses) + 1),
  ]);
}

/** The sentences that are likely to belong in the answer, without repeats, in the order given. `first` always do. */
export function chooseTelling(all: Weighed[], features: number[][], first: Evidence, weights = WEIGHTS): Evidence {
  const odds = (i: number) => logistic(at(features, i), weights);
  const likely = ranked(all.keys(), odds).filter((i, rank) => rank === 0 || odds(i) >= 0.5);
  const kept: { excerpt: Excerpt; words: Set<string> }[] = [];
  for (const excerpt of [...first, ...likely.map((i) => at(all, i).sentence)]) {
    const words = new Set(terms(excerptText(excerpt)));
    if (kept.length < MOST_SENTENCES && !kept.some((other) => shareIn(words, other.words) >= REPEAT))
      kept.push({ excerpt, words });
  }
  const passages = kept.map(({ excerpt }) => passageKey(excerpt.passage));
  const order = ({ passage }: Excerpt) => passages.indexOf(passageKey(passage));
  return kept.map(({ excerpt }) => excerpt).sort((a, b) => order(a) - order(b) || a.start - b.start);
}
