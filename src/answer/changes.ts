/** The small changes that turn a sentence false and hardly show in its word coverage. The rules are for English. */
import { terms } from "../core/terms.ts";

export type Change = "number" | "name" | "unit" | "negation";

interface Token {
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

function tokensOf(text: string): Token[] {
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

export const isNegated = (text: string) => tokensOf(text).some(({ kind }) => kind === "negation");

/** In tokens. */
const NEAR = 6;

/** How many of a claim's neighbours, up to two on each side, stand in the same places around a token of a text. */
function fitOf(claim: Token[], place: number, text: Token[], i: number): number {
  return [-2, -1, 1, 2].filter((step) => claim[place + step] && claim[place + step]!.text === text[i + step]?.text)
    .length;
}

/** Whether another token of its kind fits the place of a claim's token better than that one does anywhere. */
function isSwapped(claim: Token[], place: number, evidence: Token[]): boolean {
  const { kind, text } = claim[place]!;
  let [own, other] = [0, 0];
  for (const [i, token] of evidence.entries()) {
    if (token.text === text) own = Math.max(own, fitOf(claim, place, evidence, i));
    else if (token.kind === kind && !claim.some((said) => said.text === token.text))
      other = Math.max(other, fitOf(claim, place, evidence, i));
  }
  return other >= (kind === "name" ? 3 : 2)
    ? other > own + 1
    : kind !== "name" && other > 0 && own === 0 && !evidence.some((token) => token.text === text);
}

/** Whether the evidence has a claim's token near a word that is near it in the claim. Half of a name needs its other half. */
function isAnchored(claim: Token[], place: number, evidence: Token[]): boolean {
  const { kind, text } = claim[place]!;
  const around = (tokens: Token[], i: number, reach: number) =>
    tokens.slice(Math.max(0, i - reach), i + reach + 1).filter((token) => token.text !== text && !token.isFiller);
  const half =
    kind === "name" && place > 1 && claim[place]!.joined && claim[place - 1]!.kind === "name"
      ? [claim[place - 1]!]
      : undefined;
  const neighbours = (half ?? around(claim, place, NEAR)).map((token) => token.text);
  const reach = half ? 2 : kind === "name" ? 5 * NEAR : NEAR;
  return evidence.some(
    (token, i) =>
      token.text === text &&
      (!neighbours.length || around(evidence, i, reach).some((near) => neighbours.includes(near.text))),
  );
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

/** The content words that each negation, or each word of negative sense, bears on. */
function deniedIn(tokens: Token[], isDenial: (token: Token) => boolean): string[][] {
  const after = (place: number) =>
    tokens.slice(place, place + 8).filter(({ isFiller, kind }) => !isFiller && kind !== "negation");
  return tokens.flatMap((token, place) =>
    isDenial(token)
      ? [
          after(place)
            .slice(0, 4)
            .map(({ text }) => text),
        ]
      : [],
  );
}

/** Whether a claim denies something that its quotes do not, or affirms what its first quote denies. */
function differsInSense(claim: Token[], quotes: Token[][]): boolean {
  const isNegation = ({ kind }: Token) => kind === "negation";
  const isNegative = (token: Token) => isNegation(token) || !!token.isNegative;
  const denied = quotes.flatMap((quote) => deniedIn(quote, isNegative)).flat();
  if (deniedIn(claim, isNegation).some((words) => words.length && !words.some((word) => denied.includes(word))))
    return true;
  const affirms = (words: string[]) =>
    words.length > 1 && words.slice(0, 2).every((word) => claim.some(({ text }) => text === word));
  return !claim.some(isNegative) && deniedIn(quotes[0] ?? [], isNegation).some(affirms);
}

/**
 * How a claim differs from its quotes, of which the first is most like it. `evidence` is all that it may draw on. A
 * number or a name counts as changed unless it stands there in like company.
 */
export function changeIn(claim: string, quotes: string[], evidence: string): Change | undefined {
  const [claimed, quoted, known] = [tokensOf(claim), tokensOf(quotes[0] ?? ""), tokensOf(evidence)];
  if (differsInSense(claimed, quotes.map(tokensOf)) || negatesAlone(claimed, quoted) || negatesAlone(quoted, claimed))
    return "negation";
  return claimed.find(({ kind, text, isOrdinal }, place) => {
    if (!kind || kind === "negation") return false;
    // Any word has a capital at the start of a sentence, and small numbers serve as ordinary words.
    const isPlain = kind === "name" ? place === 0 : isOrdinal || /^[0-3]$/.test(text);
    return (!isPlain && !isAnchored(claimed, place, known)) || isSwapped(claimed, place, known);
  })?.kind;
}
