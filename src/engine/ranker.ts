import { checkQuestion } from "../answer/prompts.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import type { AskOptions, Engine } from "./engine.ts";
import { isNearMiss } from "./near-miss.ts";
import {
  documentsAreSilent,
  fallsBackOnMemory,
  followsPaper,
  lacksAnswer,
  needsPseudoPassage,
  type Ranking,
} from "./selection.ts";
import { gatherEvidence, weigh, wholePassages } from "./weigh.ts";

/** Passages that retrieval hands to the cross-encoder: at first, and when those do not answer or the paper is followed. */
export const [RETRIEVED, WIDE] = [20, 100];

/** Scores a question's candidates as far as `select` needs, and reports the ranking after each stage. */
export async function rank(engine: Engine, asked: string, options: AskOptions, task: Task<Ranking>): Promise<Ranking> {
  const { select = "gain", decline = true, within, documents } = options;
  const question = checkQuestion(asked);
  let ranking: Ranking = { question, retrieved: [], relevant: [], reached: [], guesses: [], spots: [], candidates: [] };
  const advance = async (stage: Partial<Ranking>) => {
    ranking = { ...ranking, ...stage };
    await task.report?.(ranking);
    throwIfAborted(task);
    return ranking;
  };
  if (select === "none") return ranking;
  const memory = needsPseudoPassage(select) ? await engine.imagine([question], { signal: task.signal }) : [];
  const pseudo = memory.filter((passage) => passage !== undefined);
  if (select === "pseudo") return advance({ candidates: wholePassages(pseudo).map((one) => ({ ...one, gain: 0 })) });

  const search = (top: number) => engine.search(question, { top, within, documents });
  const { retrieved } = await advance({ retrieved: await search(followsPaper(select) ? WIDE : RETRIEVED) });
  if (select === "retrieval" && !decline) return ranking;
  const scorer = await engine.scorer(question);
  const passages = retrieved.map(({ passage }) => passage);

  const gainsOf = async ({ relevant }: Ranking): Promise<Partial<Ranking>> => {
    if (select === "retrieval" || select === "relevance") return {};
    const { proposals, ...found } = followsPaper(select)
      ? { proposals: wholePassages([...passages, ...pseudo]) }
      : await gatherEvidence(
          scorer,
          await engine.models.adapter("locator"),
          engine.coverage(question, options),
          relevant,
        );
    const stage = { ...found, candidates: await weigh(scorer, await engine.adapterFor(options), proposals) };
    const asks = decline && fallsBackOnMemory(select) && !documentsAreSilent({ ...ranking, relevant });
    return { ...stage, nearMiss: asks && (await isNearMiss(engine, { ...ranking, relevant, ...stage })) };
  };
  await advance(await gainsOf(await advance({ relevant: await scorer.rerank(passages.slice(0, RETRIEVED)) })));
  if (!decline || !lacksAnswer(ranking, select) || retrieved.length !== RETRIEVED) return ranking;

  await advance({ widened: true });
  const relevant = (await scorer.rerank((await search(WIDE)).map(({ passage }) => passage))).slice(0, RETRIEVED);
  return advance({ relevant, ...(await gainsOf({ ...ranking, relevant })) });
}
