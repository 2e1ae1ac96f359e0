import { titled } from "../core/documents.ts";
import { distinct } from "../core/lists.ts";
import { shareIn, terms } from "../core/terms.ts";
import { changeIn } from "./changes.ts";
import { type Citation, citationsOf, quotesOf, type Source } from "./quotes.ts";

const MOST_RIVALS = 3;

/**
 * Sentences of other documents that disagree with a cited one: they have as much of the question and most of its other
 * words, and another number, name or unit, or the opposite sense. The cited one comes first.
 */
export function findRivals(question: string, first: Citation, context: Source[], others: Source[]): Citation[] {
  const isAround = ({ document, span }: Citation) =>
    document === first.document && span.end > first.span.start && span.start <= first.span.start;
  const cited = citationsOf(context).find(isAround) ?? first;
  const own = new Set(terms(cited.quote));
  const asked = terms(question).filter((term) => own.has(term));
  const rivals = others
    .filter(({ document }) => document !== cited.document)
    .flatMap(quotesOf)
    .filter(
      ({ all, own: words }) =>
        asked.every((term) => all.has(term)) && Math.max(shareIn(own, words), shareIn(words, own)) >= 0.5,
    )
    // Sentences that only differ in what else they mention do not disagree.
    .filter(({ citation: { quote } }) => changeIn(quote, [cited.quote], `${cited.quote} ${question}`))
    .filter(({ title, citation: { quote } }) =>
      changeIn(cited.quote, [quote], `${titled({ title, text: quote })} ${question}`),
    )
    .map(({ citation }) => citation);
  return rivals.length ? [cited, ...distinct(rivals, ({ quote }) => quote).slice(0, MOST_RIVALS)] : [];
}
