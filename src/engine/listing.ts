import { type Excerpt, excerptText, type Passage, titled } from "../core/documents.ts";
import { at, chunks, distinct, ranked } from "../core/lists.ts";
import { sentences } from "../core/sentences.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { terms } from "../core/terms.ts";
import { kindIn } from "../survey/kinds.ts";
import type { Scorer } from "./scorer.ts";
import type { Surveying } from "./survey.ts";

/** Relevance logits: the least for a passage or a sentence of a list, and the furthest that it may trail the best. */
const [LEAST, TRAILING] = [-5, 6];

function nearBest<Scored extends { score: number }>(all: Scored[], least = LEAST): Scored[] {
  const ordered = ranked(all, ({ score }) => score);
  return ordered.filter(({ score }) => score >= Math.max(least, at(ordered, 0).score - TRAILING));
}

const excerptsOf = (passage: Passage): Excerpt[] => sentences(passage.text).map((span) => ({ ...span, passage }));

async function relevantAmong(scorer: Scorer, excerpts: Excerpt[], least?: number): Promise<Excerpt[]> {
  const scores = await scorer.relevance(
    excerpts.map((one) => ({ evidence: [one], input: titled({ title: one.passage.title, text: excerptText(one) }) })),
  );
  const scored = excerpts.map((excerpt, i) => ({ excerpt, score: at(scores, i) }));
  return nearBest(scored, least).map(({ excerpt }) => excerpt);
}

/**
 * The sentences on the scorer's topic, best first, from reading each passage and then each sentence of the `most`
 * relevant. Where the topic names a kind of thing, such as dates, the sentences that show one come first.
 */
export async function sentencesOn(scorer: Scorer, passages: Passage[], most: number, task: Task<Surveying>) {
  const hits = [];
  for (const group of chunks(passages, 32)) {
    hits.push(...(await scorer.rerank(group)));
    await task.report?.({ read: hits.length, of: passages.length });
    throwIfAborted(task);
  }
  const relevant = nearBest(hits)
    .slice(0, most)
    .flatMap(({ passage }) => excerptsOf(passage));
  const kind = kindIn(scorer.question);
  const showing = kind
    ? ranked(hits, ({ score }) => score)
        .flatMap(({ passage }) => excerptsOf(passage))
        .filter((one) => kind.shown.test(excerptText(one)))
    : [];
  const shown = terms(kind?.rest ?? "").length
    ? await relevantAmong(scorer, showing.slice(0, 2 * most), -Infinity)
    : showing;
  return distinct(
    [...shown, ...(await relevantAmong(scorer, relevant))],
    (one) => `${one.passage.document} ${excerptText(one)}`,
  );
}
