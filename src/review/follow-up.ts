/** Makes a follow-up stand alone. Code does it, since a small model that rewrites a question tends to change it. */
import { distinct, ranked } from "../core/lists.ts";
import { terms } from "../core/terms.ts";

export interface Exchange {
  /** As it was searched for, so that a subject carries over several turns. */
  question: string;
  answer: string;
}

const PERSON = /\b(?:he|she|him|his|her)\b/i;
const THING = /\b(?:it|its|they|them|their)\b/i;
const POINTING =
  /\b(?:this|that|these|those|there|then|same|other|another|else|also|too|more|one|ones|instead)\b|^(?:and|but|so|ok|no|yes|why\W*$)\b/i;
const ELLIPSIS = /^(?:(?:and )?(?:what|how) about|and(?: (?:for|in|of))?) (?:the )?(.{1,40}?)\W*$/i;
const NAME = /(?<=\s)(?:\p{Lu}[\p{L}\d'’-]+|\d{4})(?: (?:(?:of|de|van|von|the) )?\p{Lu}[\p{L}\d'’-]*)*/gu;
const CHATTER = new Set(
  terms(
    "can could would should tell know want need please about get me my any some if so not use mean like many much make",
  ),
);
/** In content words: the longest question that a pointing word ties to its context, and how many are added to it. */
const [LONGEST_LEANING, TOPIC_WORDS] = [6, 4];

const namesIn = (text: string) => text.replace(/ \([^()]*\)$/, "").match(NAME) ?? [];
const contentOf = (text: string) => terms(text).filter((term) => !CHATTER.has(term));

/** The previous question's words that say what it was about: the rare ones, above all if its answer has them too. */
function topicOf({ question, answer }: Exchange, asked: string, rarity: (term: string) => number): string {
  const [known, echoed] = [new Set(terms(asked)), new Set(terms(answer))];
  const termOf = (word: string) => contentOf(word)[0] ?? "";
  const words = distinct(question.match(/[\p{L}\p{N}]+(?:[-.][\p{L}\p{N}]+)*/gu) ?? [], termOf).filter(
    (word) => termOf(word) && !known.has(termOf(word)),
  );
  const best = ranked(words, (word) => Math.min(5, rarity(termOf(word))) * (echoed.has(termOf(word)) ? 2 : 1)).slice(
    0,
    TOPIC_WORDS,
  );
  return words.filter((word) => best.includes(word)).join(" ");
}

export function standAlone(asked: string, previous: Exchange | undefined, rarity: (term: string) => number): string {
  if (!previous) return asked;
  const [names, own] = [namesIn(previous.question), namesIn(asked)];
  const [, swapped] = ELLIPSIS.exec(asked) ?? [];
  const like = swapped && own[0] === swapped && names.findLast((name) => /\d/.test(name) === /\d/.test(swapped));
  if (like) return previous.question.replace(like, () => swapped);

  const answered =
    /^\p{Lu}\S*(?: \S+){0,4}$/u.test(previous.answer) && !/^(?:yes|no)\b/i.test(previous.answer)
      ? previous.answer.replace(/\.$/, "")
      : undefined;
  const subject = names.findLast((name) => !/^\d/.test(name));
  const naming = (pronoun: RegExp, name?: string) =>
    name &&
    !own.length &&
    pronoun.test(asked) &&
    asked.replace(pronoun, (word) => (/^(?:his|its|their)$/i.test(word) || /^her$/i.test(word) ? `${name}'s` : name));
  const named =
    naming(PERSON, /\bwho\b/i.test(previous.question) ? (answered ?? subject) : subject) ||
    naming(THING, /^(?:which|what is the name)\b/i.test(previous.question) ? (answered ?? subject) : subject);
  if (named) return named;

  const content = contentOf(asked);
  const points = PERSON.test(asked) || THING.test(asked) || POINTING.test(asked) || !!swapped;
  const leans = points ? content.length <= LONGEST_LEANING && !own.length : content.length <= 1 && !own.length;
  const topic = leans ? topicOf(previous, asked, rarity) : "";
  return topic ? `${asked} (${topic})` : asked;
}
