/** The small changes that turn a sentence false and hardly show in its word coverage. The rules are for English. */
import { terms } from "../core/terms.ts";

export type Change = "number" | "name" | "unit" | "negation";

interface Token {
  text: string;
  kind?: Change;
  isOrdinal?: boolean;
}

const NUMBER_WORDS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen twenty`.split(/\s+/);
const TENS = ["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const VALUES = new Map([
  ...NUMBER_WORDS.map((word, value) => [word, `${value}`] as const),
  ...TENS.map((word, i) => [word, `${30 + 10 * i}`] as const),
  ...ORDINALS.map((word, i) => [word, `${i + 1}`] as const),
]);
/** Each unit's spellings. */
const UNITS = new Map(
  `second sec s|minute min|hour hr h|day|week|month|year yr|decade|century centuries|mm millimetre millimeter|cm centimetre centimeter
  |m metre meter|km kilometre kilometer|inch inches|foot feet ft|yard|mile mi|mg milligram|g gram|kg kilogram|tonne ton|lb pound £
  |oz ounce|ml millilitre milliliter|l litre liter|gallon|percent %|dollar $ usd|euro € eur|cent|c celsius|f fahrenheit|hundred
  |thousand|million|billion|trillion|kb|mb|gb|tb|v volt|w watt|kw kilowatt|mw megawatt|mph|acre|hectare ha|am|pm|bc bce|ad ce`
    .split("|")
    .flatMap((unit) => unit.trim().split(" ").map((spelling, _, [first]) => [spelling, first!] as const)),
);
const NEGATION = /^(?:not|no|never|cannot|none|neither|nor|nobody|nothing|without|\w*n't)$/;
const TOKEN = /\d+(?:[.,]\d+)*(?:st|nd|rd|th)?|\p{L}+(?:'t)?|[%$£€]/gu;

function tokensOf(text: string): Token[] {
  const words = text.replaceAll("’", "'").replace(/\bper cent\b/gi, "percent").replace(/\bnot (?:only|just)\b/gi, "only");
  const tokens: Token[] = [];
  for (const [written] of words.matchAll(TOKEN)) {
    const word = written.toLowerCase();
    const unit = UNITS.get(word) ?? UNITS.get(word.replace(/s$/, ""));
    if (unit && (tokens.at(-1)?.kind === "number" || /[$£€]/.test(word))) tokens.push({ text: unit, kind: "unit" });
    else if (/^\d/.test(word)) tokens.push({ text: word.replace(/,(?=\d{3})|\.0+$|[a-z]+$/g, ""), kind: "number" });
    else if (VALUES.has(word)) tokens.push({ text: VALUES.get(word)!, kind: "number", isOrdinal: ORDINALS.includes(word) });
    else if (NEGATION.test(word)) tokens.push({ text: "not", kind: "negation" });
    else {
      const [term] = terms(word);
      tokens.push({ text: term ?? word, kind: term && /^\p{Lu}./u.test(written) ? "name" : undefined });
    }
  }
  return tokens;
}

export const isNegated = (text: string) => tokensOf(text).some(({ kind }) => kind === "negation");

const textsOf = (tokens: Token[]) => new Set(tokens.map(({ text }) => text));

/** Whether the quote has another token of the same kind between the same neighbours, and the claim lacks that one. */
function isSwapped(claim: Token[], place: number, quote: Token[]): boolean {
  const [{ kind, text }, claimed] = [claim[place]!, textsOf(claim)];
  const fitOf = (i: number) =>
    [-2, -1, 1, 2].filter((step) => claim[place + step]?.text === quote[i + step]?.text).length;
  if (quote.some((token, i) => token.text === text && (kind === "name" || fitOf(i) > 0))) return false;
  return quote.some((token, i) => token.kind === kind && !claimed.has(token.text) && fitOf(i) >= (kind === "name" ? 3 : 2));
}

/** Whether one text negates some words that the other has as they are, with no negation near them. */
function negatesAlone(one: Token[], other: Token[]): boolean {
  return one.some(({ kind }, place) => {
    if (kind !== "negation") return false;
    const [next, second] = [one[place + 1]?.text, one[place + 2]?.text];
    const before = [one[place - 1]?.text, one[place - 2]?.text];
    const matches = [...other.keys()].filter(
      (i) => other[i]!.text === next && (other[i + 1]?.text === second || before.includes(other[i - 1]?.text)),
    );
    const isDenied = (i: number) => other.slice(Math.max(0, i - 4), i).some((token) => token.kind === "negation");
    return matches.length > 0 && !matches.some(isDenied);
  });
}

/**
 * How a claim differs from the quote that is most like it. `evidence` is all that it may draw on, and a number or a
 * name that is not there counts as changed too.
 */
export function changeIn(claim: string, quote: string, evidence: string): Change | undefined {
  const [claimed, quoted, known] = [tokensOf(claim), tokensOf(quote), textsOf(tokensOf(evidence))];
  if (negatesAlone(claimed, quoted) || negatesAlone(quoted, claimed)) return "negation";
  return claimed.find(({ kind, text, isOrdinal }, place) => {
    if (!kind || kind === "negation") return false;
    // Any word has a capital at the start of a sentence, and small numbers serve as ordinary words.
    const isPlain = kind === "name" ? place === 0 : kind === "unit" || isOrdinal || /^[0-3]$/.test(text);
    return (!isPlain && !known.has(text)) || isSwapped(claimed, place, quoted);
  })?.kind;
}
