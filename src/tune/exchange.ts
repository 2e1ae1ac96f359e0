import * as v from "valibot";
import type { Known } from "../collection/learned.ts";
import type { Hit } from "../core/documents.ts";
import { GainfulError, messageOf } from "../core/errors.ts";
import { at, ranked } from "../core/lists.ts";
import type { Adapter } from "../core/models.ts";
import { decode } from "../documents/decode.ts";
import { parseJsonLines } from "../documents/json-lines.ts";
import { wholePassages } from "../engine/weigh.ts";
import { NO_EVIDENCE } from "../gain/features.ts";
import { readAdapter } from "../graphs/adapter.ts";
import type { Lesson } from "../train/distil.ts";
import { type Example, evidenceKey, type Labels } from "../train/label.ts";
import { scoredLesson } from "../train/targets.ts";

/** The files that GainRAG's authors use, and the selector's own, so that work can move to a cluster and come back. */

const Context = v.object({ title: v.nullish(v.string(), ""), text: v.string() });
const Retrieved = v.object({ question: v.string(), answers: v.array(v.string()), ctxs: v.array(Context) });

const FEATURES = NO_EVIDENCE.features.length;
const Scores = v.array(v.pipe(v.number(), v.finite()));
const Training = v.pipe(
  v.object({
    query: v.string(),
    pos: v.pipe(v.array(v.string()), v.nonEmpty()),
    neg: v.array(v.string()),
    pos_scores: Scores,
    neg_scores: Scores,
    features: v.optional(v.array(v.pipe(Scores, v.length(FEATURES)))),
  }),
  v.check(
    ({ pos, neg, pos_scores, neg_scores, features }) =>
      pos.length === pos_scores.length &&
      neg.length === neg_scores.length &&
      (features ?? [...pos, ...neg]).length === pos.length + neg.length,
    "Each text needs one score",
  ),
);

/** A row of a DPR retrieval file. */
export function toRetrieved({ question, answers }: Known, hits: Hit[]) {
  return {
    question,
    answers,
    ctxs: hits.map(({ passage: { id, title, text }, score }) => ({ id, title, text, score })),
  };
}

/** A DPR retrieval file, as one JSON array or as JSON Lines. Its passages need not be in any collection. */
export function parseRetrieved(bytes: Uint8Array): Example[] {
  const text = decode(bytes);
  const lines = text.trimStart().startsWith("[") ? JSON.parse(text).map((row: unknown) => JSON.stringify(row)) : [text];
  return parseJsonLines(lines.join("\n"), Retrieved).map(({ question, answers, ctxs }) => {
    const passages = ctxs.map((context, i) => ({ ...context, id: String(i), document: "", start: i }));
    return { question, answers, candidates: wholePassages(passages) };
  });
}

/** A row of a FlagEmbedding training file, with the best evidence as its positive. `features` is our addition. */
export function toTraining({ question, candidates }: Example, { gains }: Labels) {
  const scored = ranked(
    candidates.map(({ evidence, input }) => ({ ...input, gain: gains[evidenceKey(evidence)]![0] })),
    ({ gain }) => gain,
  );
  const [texts, scores] = [scored.map(({ text }) => text), scored.map(({ gain }) => gain)];
  const features = scored.map((one) => one.features);
  return {
    query: question,
    pos: texts.slice(0, 1),
    neg: texts.slice(1),
    pos_scores: scores.slice(0, 1),
    neg_scores: scores.slice(1),
    ...(at(features, 0).length === FEATURES && { features }),
  };
}

export function parseTraining(bytes: Uint8Array): Lesson[] {
  return parseJsonLines(decode(bytes), Training).map(({ query, pos, neg, pos_scores, neg_scores, features }) => {
    const gains = [...pos_scores, ...neg_scores];
    const scored = [...pos, ...neg].map((text, i) => ({
      input: { text, features: features?.[i] ?? new Array<number>(FEATURES).fill(0) },
      gain: at(gains, i),
    }));
    return scoredLesson(query, scored);
  });
}

/** An adapter file, refused unless it has the tensors of `like`. */
export async function parseAdapter(file: Blob, like: Adapter): Promise<Adapter> {
  const adapter = await readAdapter(file).catch((cause: unknown) => {
    throw new GainfulError("unreadable", messageOf(cause), cause);
  });
  for (const name of new Set([...Object.keys(like.tensors), ...Object.keys(adapter.tensors)])) {
    const [found, wanted] = [adapter.tensors[name], like.tensors[name]];
    if (`${found?.shape}` === `${wanted?.shape}` && found?.data.every(Number.isFinite)) continue;
    throw new GainfulError("unreadable", `This is not a gain selector: its ${name} is missing, extra or malformed.`);
  }
  return adapter;
}
