import { sentences } from "../core/sentences.ts";
import { terms } from "../core/terms.ts";

const LIST_MARK = /^(?:\W*\d+[.)]\s+|[-•*]\s+|step \d+:\s*)/i;
const ATTRIBUTION =
  /^(?:(?:however|therefore|additionally), )?(?:(?:based on|according to) (?:the )?(?:\w+ ){0,3}(?:passages?|text|information|documents?)(?: \w+)?(?: \d)?,\s*|(?:the passages?|passage \d) (?:also )?(?:say|state|suggest|mention|note|indicate)s? that )/i;
const REFERENCE =
  /\s*\((?:(?:as )?\w+ (?:in|from) )?(?:passage|source)s? \d(?: ?(?:,|and|&) ?\d)*\)|\s*\[\d\]|,? as \w+ in passage \d/gi;
/** Sentences about the answer itself. */
const SMALL_TALK =
  /^(?:sure|certainly|i hope|let me know|please let|good luck|enjoy)\b|:$|\b(?:unable|not possible|I cannot)(?: \w+){0,4} (?:answer|say)\b/i;
const UNTOLD = /(?:\b(?:not?|none)|n't)(?: \w+){0,3} (?:mention|provide|specif|state|say|contain|information)/i;

/** Whether a sentence is about what the passages leave out, which no passage could bear out. */
const isAboutSilence = (sentence: string) =>
  /\bpassages\b|\bpassage \d|\bno passage\b/i.test(sentence) && UNTOLD.test(sentence);

function claimIn(sentence: string): string {
  const claim = sentence.replace(LIST_MARK, "").replace(ATTRIBUTION, "");
  const opened = claim === sentence ? claim : claim.replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase());
  return opened.replace(REFERENCE, "");
}

/** A text's sentences that state something, without list marks or references to "passage 2". */
export function claimsOf(text: string): string[] {
  return sentences(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter((sentence) => !isAboutSilence(sentence.replace(REFERENCE, "").replace(ATTRIBUTION, "")))
    .map(claimIn)
    .filter((claim) => /\p{L}/u.test(claim) && terms(claim).length && !SMALL_TALK.test(claim));
}
