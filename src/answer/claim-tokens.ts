/** An English sentence as the numbers, names, units, negations and other words that it is made of. */
import { terms } from "../core/terms.ts";

export type Change = "number" | "name" | "unit" | "negation";

export interface Token {
  text: string;
  kind?: Change;
  isOrdinal?: boolean;
  isNegative?: boolean;
  /** A word such as "the". */
  isFiller?: boolean;
  /** Whether only a space parts it from the token before. */
  joined?: boolean;
}

const NUMBER_WORDS =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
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
    .flatMap((unit) =>
      unit
        .trim()
        .split(" ")
        .map((spelling, _, [first]) => [spelling, first!] as const),
    ),
);
const NEGATION = /^(?:not|no|never|cannot|none|neither|nor|nobody|nothing|without|\w*n't)$/;
/** Words that a paraphrase may turn into a negation. */
const NEGATIVE =
  /\b(?:un(?!d|i[tqov]|til)\w{4,}|im(?:possible|proper)|ir\w{6,}|illegal|lack\w*|fail\w*|zero|rather|instead|avoid\w*|prevent\w*|prohibit\w*|forbid\w*|regardless|hardly|rarely)\b/i;
const TOKEN = /\d+(?:[.,]\d+)*(?:st|nd|rd|th)?|\p{L}+(?:'t)?|[%$£€]/gu;

export function tokensOf(text: string): Token[] {
  const words = text
    .replaceAll("’", "'")
    .replace(/\bper cent\b/gi, "percent")
    .replace(/\bnot (?=only|just)|(?<=whether) or not\b/gi, "");
  const tokens: Token[] = [];
  for (const { 0: written, index } of words.matchAll(TOKEN)) {
    const word = written.toLowerCase();
    const unit = UNITS.get(word) ?? UNITS.get(word.replace(/s$/, ""));
    if (unit && (tokens.at(-1)?.kind === "number" || /[$£€]/.test(word))) tokens.push({ text: unit, kind: "unit" });
    else if (/^\d/.test(word)) tokens.push({ text: word.replace(/,(?=\d{3})|\.0+$|[a-z]+$/g, ""), kind: "number" });
    else if (VALUES.has(word))
      tokens.push({ text: VALUES.get(word)!, kind: "number", isOrdinal: ORDINALS.includes(word) });
    else if (NEGATION.test(word)) tokens.push({ text: "not", kind: "negation" });
    else {
      const [term] = terms(word);
      const joined = /\p{L} $/u.test(words.slice(Math.max(0, index - 2), index));
      tokens.push({
        text: term ?? word,
        isFiller: !term,
        isNegative: NEGATIVE.test(word),
        joined,
        kind: term && /^\p{Lu}./u.test(written) ? "name" : undefined,
      });
    }
  }
  return tokens;
}
