import { type Excerpt, excerptText, type Passage } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import { sum } from "../core/numbers.ts";
import { sentences } from "../core/sentences.ts";
import { terms } from "../core/terms.ts";

/** In content words. */
const [SHORTEST, LONGEST] = [5, 40];
/** What a word is still worth once the summary has it. */
const WORN = 0.3;

/** Reads passages one by one, and then picks the sentences that carry the most of their recurring words. */
export class Summariser {
  private readonly all: { excerpt: Excerpt; words: string[]; isProse: boolean; opens: boolean }[] = [];
  private readonly spread = new Map<string, number>();
  private count = 0;

  read(passage: Passage): void {
    this.count++;
    const seen = new Set(terms(passage.title));
    for (const [i, span] of sentences(passage.text).entries()) {
      const excerpt = { ...span, passage };
      const [text, words] = [excerptText(excerpt), [...new Set(terms(excerptText(excerpt)))]];
      for (const word of words) seen.add(word);
      const standsAlone =
        /^\P{Ll}.*[.。]$/su.test(text) &&
        !/^(?:He|She|It|They|This|These|That|However|But|Also|For example)\b/.test(text);
      this.all.push({
        excerpt,
        words,
        isProse: standsAlone && words.length >= SHORTEST && words.length <= LONGEST,
        opens: i === 0,
      });
    }
    for (const term of seen) this.spread.set(term, (this.spread.get(term) ?? 0) + 1);
  }

  /** The text is cut into as many stretches as there are sentences to pick, so that its end counts as much as its start. */
  pick(): Excerpt[] {
    const prose = this.all.filter(({ isProse }) => isProse);
    const pool = prose.length ? prose : this.all;
    const wanted = Math.min(pool.length, 12, Math.max(3, Math.round(2 * Math.log2(this.count + 1))));
    const worth = new Map(
      [...this.spread].map(([term, count]) => [term, Math.log1p(count) * Math.log1p(this.count / count) ** 0.5]),
    );
    const value = ({ words, opens }: (typeof pool)[number]) =>
      (sum(words.map((word) => worth.get(word) ?? 0)) / (words.length + 4) ** 0.8) * (opens ? 1.2 : 1);
    return Array.from({ length: wanted }, (_, part) => {
      const stretch = pool.slice(
        Math.floor((part * pool.length) / wanted),
        Math.floor(((part + 1) * pool.length) / wanted),
      );
      const best = at(
        ranked(stretch, (one) => value(one) * (one === pool[0] ? 1.5 : 1)),
        0,
      );
      for (const word of best.words) worth.set(word, (worth.get(word) ?? 0) * WORN);
      return best.excerpt;
    });
  }
}
