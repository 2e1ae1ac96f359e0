import { citationsOf } from "../answer/quotes.ts";
import { sourcesOf } from "../answer/reply.ts";
import { type Evidence, passageKey, wholePassage } from "../core/documents.ts";
import { at, distinct } from "../core/lists.ts";
import { shareIn, terms } from "../core/terms.ts";
import type { Engine } from "../engine/engine.ts";
import { tellingEvidence } from "../engine/long-answer.ts";
import { LEAST_RELEVANCE, type Ranking } from "../engine/selection.ts";

/** A guess at least this likely is a phrase that an answer should mention, if it is no longer than this in words. */
const [LIKELY, LONGEST_PHRASE] = [0.08, 6];
/** So many passages are a rubric's evidence, and so many of them are each asked for their own answer. */
const [EVIDENCE_PASSAGES, ASKED_PASSAGES] = [5, 3];

const sentencesOf = (evidence: Evidence) => citationsOf(sourcesOf(evidence)).map(({ quote }) => quote);
const overlap = (a: string, b: string) => shareIn(new Set(terms(a)), new Set(terms(b))) > 0;

/** What a question's rubric rests on: its evidence, a reference drafted from that, and each good passage's answer. */
export async function groundsOf(engine: Engine, ranking: Ranking) {
  const { question, relevant, guesses } = ranking;
  const telling = relevant.length ? await tellingEvidence(engine, ranking) : [];
  const passages = [...telling, ...relevant.slice(0, EVIDENCE_PASSAGES)].map(({ passage }) => passage);
  const asked = relevant
    .slice(0, ASKED_PASSAGES)
    .filter(({ score }) => score >= LEAST_RELEVANCE)
    .map(({ passage }) => [wholePassage(passage)]);
  const extracts = await engine.extract(question, asked);
  const likely = [...guesses.filter(({ probability }) => probability >= LIKELY), ...extracts]
    .map(({ text }) => text)
    .filter((text) => terms(text).length && text.split(/\s/).length <= LONGEST_PHRASE && !text.includes("\n"));
  return {
    sources: sourcesOf(distinct(passages, passageKey).map(wholePassage)),
    draft: sentencesOf(telling).join("\n"),
    phrases: likely.filter((phrase, i) => !likely.slice(0, i).some((other) => overlap(phrase, other))),
    asides: extracts.flatMap(({ text }, i) => sentencesOf(at(asked, i)).find((one) => one.includes(text)) ?? []),
  };
}
