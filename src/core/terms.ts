import { stemmer } from "@orama/stemmers/english";

/** Raise when `terms` changes, so that stored keyword indexes are rebuilt. */
export const TERMS_VERSION = 2;

export const STOP_WORDS = new Set(
  `a an and are as at be been but by did do does for from had has have he her his how i in into is it its of on or s she
  that the their them there these they this to was we were what when where which who whom whose why with you your`.split(
    /\s+/,
  ),
);
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー";
const WORD = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`;
const TOKEN = new RegExp(`([${UNSPACED}]+)|${WORD}(?:[-_./]${WORD})*`, "gu");
const LONGEST_TERM = 48;
const MOST_STEMS = 50_000;

const stems = new Map<string, string>();

function stem(word: string): string {
  let known = stems.get(word);
  if (known === undefined) {
    if (stems.size > MOST_STEMS) stems.clear();
    known = stemmer(word.slice(0, LONGEST_TERM));
    stems.set(word, known);
  }
  return known;
}

/** E-417 as E417, so that either spelling finds the other. */
const joinedUp = (token: string) => token.replace(/(?<=^[a-z]{1,4})[-_](?=\d)/, "");

/**
 * The stemmed content words of a text, without case or accents. A code such as E-417 counts whole as well as in
 * parts. Scripts without spaces give overlapping pairs of characters, and each Chinese character too.
 */
export function terms(text: string): string[] {
  const found: string[] = [];
  const folded = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("\u2010", "-")
    .normalize("NFC")
    .toLowerCase();
  for (const [token, unspaced] of folded.matchAll(TOKEN)) {
    if (unspaced) {
      for (let i = 0; i < Math.max(1, unspaced.length - 1); i++) found.push(unspaced.slice(i, i + 2));
      if (unspaced.length > 1) for (const [character] of unspaced.matchAll(/\p{sc=Han}/gu)) found.push(character);
      continue;
    }
    const parts = token.split(/[-_./]/);
    if (parts.length > 1 && /\d/.test(token)) found.push(joinedUp(token).slice(0, LONGEST_TERM));
    for (const part of parts) if (!STOP_WORDS.has(part)) found.push(stem(part));
  }
  return found;
}

/** The share of `part` that is in `whole`. */
export function shareIn(part: Set<string>, whole: Set<string>): number {
  return part.size && part.intersection(whole).size / part.size;
}

export function termSet(text: string): Set<string> {
  return new Set(terms(text));
}
