import { headingOf, titled } from "../core/documents.ts";
import { distinct, ranked } from "../core/lists.ts";
import type { Entailment, Judge } from "../core/models.ts";
import { logistic } from "../core/numbers.ts";
import { shareIn, terms } from "../core/terms.ts";
import { changeIn } from "./changes.ts";
import type { Change } from "./claim-tokens.ts";
import { type Citation, cover, type Quote, quotesOf, type Source } from "./quotes.ts";
import WEIGHTS from "./support-weights.json" with { type: "json" };

export interface CheckedSentence {
  text: string;
  supported: boolean;
  citations: Citation[];
  /** Whether it is the evidence's own sentence, and not the model's. */
  quoted?: boolean;
}

export interface Claim extends CheckedSentence {
  /** From 0 to 1. It is supported from 0.5. */
  score: number;
  change?: Change;
  /** The entailment model's probability that its quotes say otherwise. */
  contradicts: number;
  /** The quote that is most like it, whether or not that bears it out. */
  nearest?: Citation;
  /** What the score was computed from. */
  features: number[];
}

const MOST_QUOTES = 3;
const CONTRADICTED = 0.9;
const DOUBTED = { contradicts: 0.2, entails: 0.6 };

/** Each two content words that follow one another. */
export const pairsOf = (text: string) =>
  new Set(terms(text).flatMap((term, i, all) => (i ? `${all[i - 1]} ${term}` : [])));

/** The quotes in the order that they were written, after their titles. */
function premiseOf(cited: Quote[], quotes: Quote[]): string {
  const ordered = quotes.filter((quote) => cited.includes(quote));
  const titles = distinct(ordered, ({ title }) => title).map(({ title }) => headingOf(title));
  return [...titles.filter(Boolean).map((title) => `${title}.`), ...ordered.map(({ citation }) => citation.quote)].join(
    " ",
  );
}

/**
 * Checks claims against passages. Code finds each one's quotes, an entailment model reads it against them, and a linear
 * model weighs that with its word coverage. A changed number, name, unit or negation fails it outright.
 */
export async function checkClaims(
  judge: Pick<Judge, "entailment">,
  claims: string[],
  question: string,
  sources: Source[],
): Promise<Claim[]> {
  const quotes = sources.flatMap(quotesOf);
  const evidence = sources.map(titled).join("\n");
  const [everything, wording, asked] = [new Set(terms(evidence)), pairsOf(evidence), new Set(terms(question))];
  const found = claims.map((claim) => {
    const words = [...new Set(terms(claim))];
    const { cited, missing } = cover(words, quotes, MOST_QUOTES);
    const isCopy = cited[0]?.citation.quote === claim;
    return { claim, words, cited, missing, isCopy, premise: premiseOf(cited, quotes) };
  });
  const judged = found.filter(({ cited, isCopy }) => cited.length && !isCopy);
  const verdicts = await judge.entailment(judged.map(({ premise, claim }) => ({ premise, claim })));
  return found.map((one) => {
    const { claim: text, words, cited, missing, isCopy } = one;
    const { entails, contradicts }: Entailment = verdicts[judged.indexOf(one)] ?? {
      entails: Number(isCopy),
      contradicts: 0,
    };
    const novel = words.filter((word) => !everything.has(word) && !asked.has(word));
    const features = [
      1,
      1 - missing.length / (words.length || 1),
      novel.length / (words.length || 1),
      Math.log1p(novel.length),
      shareIn(pairsOf(text), wording),
      entails,
      Math.log(entails + 0.01) / 4,
      contradicts,
    ];
    const nearest = cited[0]?.citation;
    const wordings = cited.map(({ citation }) => citation.quote);
    const doubted = contradicts > DOUBTED.contradicts || entails < DOUBTED.entails;
    const change = nearest && !isCopy ? changeIn(text, wordings, `${evidence}\n${question}`, doubted) : undefined;
    const weighed = logistic(features, WEIGHTS) * (change || contradicts > CONTRADICTED ? 0.25 : 1);
    const score = isCopy ? 1 : nearest ? weighed : 0;
    // A further quote that brings one word is seldom what the claim rests on.
    const needed = cited.filter(
      (quote, i) => i === 0 || words.filter((word) => quote.own.has(word) && !cited[0]!.all.has(word)).length > 1,
    );
    const citations = score >= 0.5 ? needed.map(({ citation }) => citation) : [];
    return {
      text,
      supported: score >= 0.5,
      citations,
      score,
      contradicts,
      features,
      nearest,
      ...(change && { change }),
    };
  });
}

/**
 * A short answer is a phrase and no claim, so it is checked by its words. It is supported when one passage holds at
 * least half of them and the question holds the rest.
 */
export function checkPhrase(text: string, question: string, sources: Source[]): CheckedSentence {
  const [words, asked] = [[...new Set(terms(text))], new Set(terms(question))];
  const covers = sources
    .map((source) => cover(words, quotesOf(source)))
    .filter(({ missing }) => 2 * missing.length <= words.length && missing.every((word) => asked.has(word)));
  const cited = ranked(covers, ({ missing }) => -missing.length)[0]?.cited ?? [];
  return { text, supported: cited.length > 0, citations: cited.map(({ citation }) => citation) };
}

/** A bare yes or no is drawn from the evidence without standing in it. */
export function isVerdict(answer: string): boolean {
  return /^(?:yes|no)\W*$/i.test(answer);
}
