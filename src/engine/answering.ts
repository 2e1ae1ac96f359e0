import { lengthFor } from "../answer/prompts.ts";
import { declined, type Offer, type Reply, sourcesOf } from "../answer/reply.ts";
import { findRivals } from "../answer/rivals.ts";
import { wholePassage } from "../core/documents.ts";
import { at } from "../core/lists.ts";
import type { Task } from "../core/task.ts";
import type { AskOptions, Engine } from "./engine.ts";
import { tellingEvidence, writeLong } from "./long-answer.ts";
import { respond } from "./respond.ts";
import {
  chooseEvidence,
  documentsAreSilent,
  fallsBackOnMemory,
  lacksAnswer,
  offerOf,
  type Ranking,
} from "./selection.ts";
import { wholePassages } from "./weigh.ts";

/** How many passages are shown with a refusal, and searched for sentences that disagree. */
const [NEAREST, COMPARED] = [3, 6];

/** What a selection gives the generator. With the documents silent, gain's best guess comes from the model's memory. */
export async function offersFor(
  engine: Engine,
  ranking: Ranking,
  options: AskOptions,
  { signal }: Task<string>,
): Promise<Offer[]> {
  const { select = "gain", passages } = options;
  const length = lengthFor(ranking.question, options.length);
  if (fallsBackOnMemory(select)) {
    const [memory] = documentsAreSilent(ranking) ? await engine.imagine([ranking.question], { signal }) : [];
    if (memory) return wholePassages([memory]);
    if (length === "long" && ranking.relevant.length) return [offerOf(await tellingEvidence(engine, ranking, options))];
  }
  return chooseEvidence(ranking, select, length, passages);
}

export async function reply(engine: Engine, ranking: Ranking, options: AskOptions, task: Task<string>): Promise<Reply> {
  const { select = "gain", decline = true, adapter } = options;
  const { question, relevant } = ranking;
  const length = lengthFor(question, options.length);
  const best = (count: number) => sourcesOf(relevant.slice(0, count).map(({ passage }) => wholePassage(passage)));
  const writer = async () => ({ memo: engine.collection.memo, generator: await engine.models.generator() });
  if (decline && select !== "none" && select !== "pseudo" && lacksAnswer(ranking, select)) {
    const guess =
      fallsBackOnMemory(select) &&
      (await respond(await writer(), ranking, [offerOf([])], { signal: task.signal })).answer;
    return { ...declined(question), length, nearest: best(NEAREST), ...(guess && { guess }) };
  }
  const offers = await offersFor(engine, ranking, options, task);
  const answer =
    length === "short"
      ? await respond(await writer(), ranking, offers, task)
      : at(
          await writeLong(
            engine,
            question,
            at(offers, 0).evidence,
            { complete: fallsBackOnMemory(select), adapter },
            task,
          ),
          0,
        );
  const cited = answer.sentences[0]?.citations[0];
  const rivals = cited ? findRivals(question, cited, answer.context, best(COMPARED)) : [];
  return { ...answer, ...(rivals.length > 0 && { rivals }) };
}
