import { shareIn, termSet } from "../core/terms.ts";
import type { Citation } from "./quotes.ts";
import type { CheckedSentence, Claim } from "./support.ts";

/** An unsupported claim was about a quote if that has this much of its words. */
const ABOUT = 0.4;
/** A sentence with this much of its words in the answer already adds nothing. */
const SAID = 0.7;
const ENDED = /[.!?。！？]["'”’)\]]?$/;

export function quoted(citation: Citation): CheckedSentence {
  return { text: citation.quote, supported: true, citations: [citation], quoted: true };
}

/** A quoted "She" would be taken to mean whatever came before it, so one from another passage gets its heading. */
export function withSubjects(sentences: CheckedSentence[]): CheckedSentence[] {
  return sentences.map((sentence, i) => {
    const [{ passage, under } = {}, before = []] = [sentence.citations[0], sentences[i - 1]?.citations];
    const follows = before.length > 0 && before.every((citation) => citation.passage === passage);
    return sentence.quoted && under && !follows ? { ...sentence, text: `${under}: ${sentence.text}` } : sentence;
  });
}

/**
 * An answer in which every sentence is supported. One that is not gives way to the quote that it was about, or goes.
 * So do repeats, and a sentence that was cut off. Whatever is `needed` and was left out follows as it stands,
 * and a sentence that drops much of a needed quote gives way to it.
 */
export function repair(claims: Claim[], needed: Citation[]): { sentences: CheckedSentence[]; removed: string[] } {
  const sentences: CheckedSentence[] = [];
  const add = (sentence: CheckedSentence, limit = SAID) => {
    if (shareIn(termSet(sentence.text), termSet(sentences.map(({ text }) => text).join(" "))) < limit)
      sentences.push(sentence);
  };
  const drafted = termSet(claims.flatMap(({ text, supported }) => (supported ? text : [])).join(" "));
  for (const { text, supported, citations, nearest } of claims) {
    const isThin = needed.length > 0 && shareIn(termSet(citations.map(({ quote }) => quote).join(" ")), drafted) < SAID;
    if (supported && isThin) for (const citation of citations) add(quoted(citation));
    else if (supported && ENDED.test(text)) add({ text, supported, citations }, 1);
    else if (nearest && shareIn(termSet(text), termSet(nearest.quote)) >= ABOUT) add(quoted(nearest));
  }
  const cited = sentences.flatMap(({ citations }) => citations.map(({ quote }) => quote));
  for (const citation of needed) if (!cited.includes(citation.quote)) add(quoted(citation));
  return {
    sentences: withSubjects(sentences),
    removed: claims.filter(({ supported }) => !supported).map(({ text }) => text),
  };
}
