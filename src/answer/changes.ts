/** The small changes that turn a sentence false and hardly show in its word coverage. */
import { type Change, type Token, tokensOf } from "./claim-tokens.ts";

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

/** Whether a claim and its quotes each have a token of some kind that the other lacks. */
function eachHasOwn(kind: Change, claim: Token[], quotes: Token[]): boolean {
  const hasOwn = (one: Token[], other: Token[]) =>
    one.some((token) => token.kind === kind && !other.some(({ text }) => text === token.text));
  return hasOwn(claim.slice(1), quotes) && hasOwn(quotes, claim);
}

/** Whether a number, name or unit of a claim fails to stand in like company in the evidence. */
function isMisplaced(claim: Token[], place: number, evidence: Token[]): boolean {
  const { kind, text, isOrdinal } = claim[place]!;
  if (!kind || kind === "negation") return false;
  // Any word has a capital at the start of a sentence, and small numbers serve as ordinary words.
  const isSmall = /^[0-3]$/.test(text) && claim[place + 1]?.kind !== "unit";
  const isPlain = kind === "name" ? place === 0 : isOrdinal || isSmall;
  return (!isPlain && !isAnchored(claim, place, evidence)) || isSwapped(claim, place, evidence);
}

/**
 * How a claim differs from its quotes, of which the first is most like it. `evidence` is all that it may draw on.
 * Differences that are common in fair paraphrase count only for a claim that the entailment model has `doubted`.
 */
export function changeIn(claim: string, quotes: string[], evidence: string, doubted = false): Change | undefined {
  const [claimed, quoted, known] = [tokensOf(claim), quotes.map(tokensOf), tokensOf(evidence)];
  const [first = [], all] = [quoted[0], quoted.flat()];
  if (differsInSense(claimed, quoted) || negatesAlone(claimed, first) || negatesAlone(first, claimed))
    return "negation";
  const misplaced = claimed.find((_, place) => isMisplaced(claimed, place, known));
  if (misplaced) return misplaced.kind;
  if (eachHasOwn("name", claimed, all)) return "name";
  if (!doubted) return undefined;
  const negations = (tokens: Token[]) => tokens.filter(({ kind }) => kind === "negation").length;
  if (![first, all].map(negations).includes(negations(claimed))) return "negation";
  return eachHasOwn("number", claimed, all) ? "number" : undefined;
}
