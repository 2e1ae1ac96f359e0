/** The judge. Code decides what code can, and an entailment model decides whether an answer states a fact. */

import { claimsOf } from "../answer/claims.ts";
import type { Source } from "../answer/quotes.ts";
import { type Claim, checkClaims, pairsOf } from "../answer/support.ts";
import { titled } from "../core/documents.ts";
import type { Judge } from "../core/models.ts";
import { mean } from "../core/numbers.ts";
import { sentences } from "../core/sentences.ts";
import { shareIn, termSet } from "../core/terms.ts";
import { GRADED, type Item, type Rubric, STANDARD } from "./items.ts";

export interface Verdict extends Item {
  met: boolean;
  /** The share of its weight that it earns: 1 or 0, but for a graded item. */
  credit: number;
  /** The words of the answer that decided it. */
  evidence: string;
}

interface Judged {
  rubric: Rubric;
  answer: string;
  sentences: string[];
  claims: Claim[];
}

type Finding = Pick<Verdict, "met" | "evidence"> & { credit?: number };

export const countWords = (text: string) => text.match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0;
const unless = (offence?: string): Finding => ({ met: offence === undefined, evidence: offence ?? "" });

const STANDARD_TESTS: Record<keyof typeof STANDARD, (judged: Judged) => Finding> = {
  supported: ({ claims }) => unless(claims.find(({ supported }) => !supported)?.text),
  unchanged: ({ claims }) => unless(claims.find(({ change }) => change)?.text),
  uncontradicted: ({ claims }) => unless(claims.find(({ contradicts }) => contradicts > 0.5)?.text),
  direct: ({ rubric, sentences: [first = ""] }) => ({
    met: shareIn(termSet(rubric.question), termSet(first)) >= 0.5,
    evidence: first,
  }),
  focused({ rubric, sentences }) {
    const wanted = termSet(`${rubric.question} ${rubric.reference}`);
    return unless(sentences.find((sentence) => shareIn(termSet(sentence), wanted) < 0.25));
  },
  unrepeated: ({ sentences }) =>
    unless(
      sentences.find((sentence, i) => shareIn(termSet(sentence), termSet(sentences.slice(0, i).join(" "))) >= 0.75),
    ),
  whole: ({ sentences }) => unless(sentences.find((sentence) => !/^\P{Ll}.*[.!?。！？]["'”’)\]]?$/su.test(sentence))),
  readable: ({ sentences }) => unless(sentences.find((sentence) => countWords(sentence) > 45)),
};

const GRADED_TESTS: Record<keyof typeof GRADED, (judged: Judged) => number> = {
  covering: ({ rubric, answer }) => shareIn(termSet(rubric.reference), termSet(answer)),
  following: ({ claims }) => mean(claims.map(({ score }) => score)) || 0,
  wording: ({ rubric, answer }) => shareIn(pairsOf(answer), pairsOf(rubric.sources.map(titled).join(" "))),
};
/** From this credit, a graded item is shown as met. */
const ENOUGH = 0.7;

const MENTION =
  /^(does not |never |do not |must not )?(?:mention|say|use|contain|include|name)s?:? ["“]?(.+?)["”]?\.?$/i;
const SIZE = /\b(at most|no more than|under|at least) (\d+) (word|sentence)s?\b/i;
const STATEMENT = /^(does not |never |do not |must not )?(?:state|claim|explain|note)s?(?::| that)? (.+)$/is;

function byCode(text: string, judged: Judged): Finding | undefined {
  const standard = Object.entries(STANDARD).find(([, wording]) => wording === text)?.[0];
  if (standard) return STANDARD_TESTS[standard as keyof typeof STANDARD](judged);
  const graded = Object.entries(GRADED).find(([, wording]) => wording === text)?.[0];
  if (graded) {
    const credit = GRADED_TESTS[graded as keyof typeof GRADED](judged);
    return { met: credit >= ENOUGH, credit, evidence: `${Math.round(100 * credit)}%` };
  }
  const [, bound, limit, unit] = STATEMENT.test(text) ? [] : (SIZE.exec(text) ?? []);
  if (bound) {
    const count = unit === "word" ? countWords(judged.answer) : judged.sentences.length;
    const met = bound === "at least" ? count >= Number(limit) : count <= Number(limit) - Number(bound === "under");
    return { met, evidence: `${count} ${unit}s` };
  }
  const [, negated, phrase] = /^\S+ that /.test(text) ? [] : (MENTION.exec(text) ?? []);
  if (!phrase) return undefined;
  const [words, folded] = [termSet(phrase), phrase.toLowerCase()];
  const holds = (sentence: string) =>
    words.size ? shareIn(words, termSet(sentence)) >= 0.75 : sentence.toLowerCase().split(/\W+/).includes(folded);
  const found = judged.sentences.find(holds);
  return { met: !found === !!negated, evidence: found ?? "" };
}

/** Says yes or no to each item. One that no rule reads is taken for a fact that the answer should state. */
export async function judgeAnswer(
  judge: Pick<Judge, "entailment">,
  rubric: Rubric,
  answer: string,
): Promise<Verdict[]> {
  const { question, items, sources } = rubric;
  const claims = await checkClaims(judge, claimsOf(answer), question, sources);
  const judged = {
    rubric,
    answer,
    claims,
    sentences: sentences(answer).map(({ start, end }) => answer.slice(start, end)),
  };
  const own: Source = { id: "", document: "", title: "", text: answer, spans: [{ start: 0, end: answer.length }] };
  const verdicts: Verdict[] = [];
  for (const item of items) {
    const stated = async (): Promise<Finding> => {
      const [, negated, fact = item.text] = STATEMENT.exec(item.text) ?? [];
      const [claim] = await checkClaims(judge, [fact], question, [own]);
      return { met: claim!.supported !== !!negated, evidence: claim!.citations.map(({ quote }) => quote).join(" ") };
    };
    // Silence breaks no rule, and earns nothing.
    const finding: Finding = answer.trim()
      ? (byCode(item.text, judged) ?? (await stated()))
      : { met: false, evidence: "" };
    verdicts.push({ ...item, credit: Number(finding.met), ...finding });
  }
  return verdicts;
}
