import { fitContext } from "../answer/context.ts";
import { STYLES } from "../answer/prompts.ts";
import { checkedReply, type Offer, type Reply } from "../answer/reply.ts";
import type { Memo } from "../collection/memo.ts";
import { evidenceText } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import type { Generator } from "../core/models.ts";
import { sum } from "../core/numbers.ts";
import { exactMatch } from "../core/scoring.ts";
import type { Task } from "../core/task.ts";
import { chooseAnswer, leavesDoubt } from "../gain/choice.ts";
import type { Ranking } from "./selection.ts";
import { write } from "./write.ts";

export interface Writer {
  memo: Memo;
  generator: Generator;
}

/** A short answer from each offer. The prompts share their examples, so those are read once. */
export async function tryOffers({ memo, generator }: Writer, question: string, offers: Offer[], task: Task<string>) {
  const fitted = offers.map(({ evidence, context }) => ({
    ...fitContext(generator, "short", question, evidence),
    context,
  }));
  const drafts = await write(memo, generator, fitted, STYLES.short.decoding, task);
  return fitted.map((offer, i) => ({ ...offer, ...at(drafts, i) }));
}

/**
 * Answers from the first offer and, if that leaves doubt, from the others too, and keeps the likeliest answer.
 * Text that might yet be passed over is not reported.
 */
export async function respond(writer: Writer, ranking: Ranking, offers: Offer[], task: Task<string>): Promise<Reply> {
  const { question, guesses } = ranking;
  const quietly = { signal: task.signal };
  const tries = await tryOffers(writer, question, offers.slice(0, 1), offers.length > 1 ? quietly : task);
  if (leavesDoubt(question, at(tries, 0), guesses)) {
    tries.push(...(await tryOffers(writer, question, offers.slice(1), quietly)));
  }
  const { text } = at(tries, chooseAnswer(question, tries, guesses));
  // Of the evidence that led to this answer, the fullest is the most use to a reader.
  const agreeing = tries.filter((other) => exactMatch(other.text, [text]));
  const chosen = at(
    ranked(agreeing, ({ prompt }) => prompt.length),
    0,
  );
  if (offers.length > 1) await task.report?.(chosen.text);
  const tokens = sum(tries.map(({ evidence }) => writer.generator.tokenize(evidenceText(evidence)).length));
  return { ...checkedReply(question, chosen.text, chosen), tokens };
}
