import { claimsOf } from "../answer/claims.ts";
import { fitContext } from "../answer/context.ts";
import { citationsOf } from "../answer/quotes.ts";
import { repair } from "../answer/repair.ts";
import { checkedReply, type Reply, sourcesOf } from "../answer/reply.ts";
import { type Evidence, evidenceText } from "../core/documents.ts";
import { at } from "../core/lists.ts";
import type { Task } from "../core/task.ts";
import { gainInput } from "../gain/features.ts";
import { withoutOtherCodes } from "../gain/rows.ts";
import { chooseTelling, spotsIn, tellingFeatures, type Weighed } from "../gain/telling.ts";
import { longWriter } from "./aligned.ts";
import type { AskOptions, Engine } from "./engine.ts";
import type { Ranking } from "./selection.ts";
import { weigh } from "./weigh.ts";
import { write } from "./write.ts";

/** Sentences come from so many passages at most, whose relevance logit is no further than this below the best. */
const [PASSAGES, TRAILING] = [3, 3];
const MOST_WEIGHED = 30;
const TEMPERATURE = 0.8;

/** Each sentence of the best passages, with its predicted gain and its relevance. */
export async function weighSentences(
  engine: Engine,
  { question, relevant, spots, guesses }: Ranking,
  options: AskOptions = {},
) {
  const [scorer, coverage] = [await engine.scorer(question), engine.coverage(question)];
  const sentences = relevant
    .slice(0, PASSAGES)
    .filter(({ score }) => score >= at(relevant, 0).score - TRAILING)
    .flatMap(({ passage }) =>
      withoutOtherCodes(question, coverage.parse(passage)).map(({ start, end }, place) => ({
        place,
        sentence: { passage, start, end },
      })),
    )
    .slice(0, MOST_WEIGHED);
  const proposals = sentences.map(({ sentence }) => {
    const { text = "", probability = 0 } = spotsIn(sentence, spots)[0] ?? {};
    const proposal = {
      kind: "sentence" as const,
      evidence: [sentence],
      context: [sentence],
      guess: { text, probability },
    };
    return { ...proposal, input: gainInput(question, proposal, guesses) };
  });
  const gains = await weigh(scorer, await engine.adapterFor(options), proposals);
  const relevances = await scorer.relevance(proposals.map(({ evidence, input }) => ({ evidence, input: input.text })));
  const all = sentences.map((one, i): Weighed => {
    const { gain } = gains.find(({ evidence }) => evidence[0] === one.sentence)!;
    return { ...one, gain, relevance: at(relevances, i) };
  });
  return { all, features: tellingFeatures(all, spots) };
}

/** The sentences for a long answer. Where the best evidence joins two passages, it is among them. */
export async function tellingEvidence(engine: Engine, ranking: Ranking, options: AskOptions = {}): Promise<Evidence> {
  const { all, features } = await weighSentences(engine, ranking, options);
  const best = ranking.candidates[0]?.context ?? [];
  return chooseTelling(all, features, sourcesOf(best).length > 1 ? best : []);
}

/**
 * Writes a paragraph, checks each sentence and repairs what fails. With `complete`, evidence that the paragraph leaves
 * out is quoted after it. With `seeds`, one is sampled for each, side by side.
 */
export async function writeLong(
  engine: Engine,
  question: string,
  given: Evidence,
  { complete, seeds, adapter }: { complete: boolean; seeds?: number[] } & Pick<AskOptions, "adapter">,
  task: Task<string>,
): Promise<Reply[]> {
  const { generator, aligned, decoding: greedy } = await longWriter(engine, { adapter });
  const { evidence, prompt } = fitContext(generator, "long", question, given);
  const requests = (seeds ?? [undefined]).map((seed) => ({ evidence, prompt, seed }));
  const decoding = { ...greedy, ...(seeds && { temperature: TEMPERATURE }) };
  const drafts = await write(engine.collection.memo, generator, requests, decoding, task);
  const [passages, tokens] = [sourcesOf(evidence), generator.tokenize(evidenceText(evidence)).length];
  const replies: Reply[] = [];
  for (const { text } of drafts) {
    const reply = {
      ...checkedReply(question, text, { evidence, context: evidence }),
      length: "long" as const,
      tokens,
      ...(aligned && { aligned }),
    };
    if (!passages.length) replies.push(reply);
    else {
      const claims = await (await engine.checker(question, passages)).check(claimsOf(text));
      const { sentences, removed } = repair(claims, complete ? citationsOf(passages) : []);
      const answer = sentences.map((sentence) => sentence.text).join(" ");
      replies.push({ ...reply, answer, source: answer ? "documents" : "none", sentences, removed });
    }
  }
  return replies;
}
