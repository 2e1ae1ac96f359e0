import { fitContext } from "../answer/context.ts";
import type { Evidence } from "../core/documents.ts";
import { at } from "../core/lists.ts";
import type { Adapter } from "../core/models.ts";
import type { Task } from "../core/task.ts";
import { longWriter } from "../engine/aligned.ts";
import type { Engine } from "../engine/engine.ts";
import { tellingEvidence } from "../engine/long-answer.ts";
import type { Ranking } from "../engine/selection.ts";
import { write } from "../engine/write.ts";
import { writeRubric } from "../grade/grading.ts";
import type { Rubric, Variant } from "../rubric/items.ts";

export interface AlignQuestion {
  question: string;
  /** The first is the rubric's reference. The generator is never shown it, nor trained to write it. */
  answers?: string[];
  /** The ids of the only passages to put it to. */
  within?: string[];
}

/** A question as a long answer would meet it, and the rubric that rewards answers to it. */
export interface Problem {
  ranking: Ranking;
  evidence: Evidence;
  prompt: number[];
  rubric: Rubric;
}

/** Nothing, where the documents have nothing to answer from. */
export async function pose(
  engine: Engine,
  { question, answers, within }: AlignQuestion,
  variant?: Variant,
): Promise<Problem | undefined> {
  const ranking = await engine.rank(question, { within, length: "long", decline: false });
  const telling = ranking.relevant.length ? await tellingEvidence(engine, ranking) : [];
  const { evidence, prompt } = fitContext(await engine.models.generator(), "long", question, telling);
  if (!evidence.length) return undefined;
  return {
    ranking,
    evidence,
    prompt,
    rubric: await writeRubric(engine, ranking, { reference: answers?.[0], variant }),
  };
}

/** The generator's own paragraph, and the answer that checking and repair make of it. */
export async function attempt(engine: Engine, problem: Problem, adapter: Adapter | false, { signal }: Task = {}) {
  const { generator, decoding } = await longWriter(engine, { adapter });
  const { text } = at(await write(engine.collection.memo, generator, [problem], decoding, { signal }), 0);
  const reply = await engine.answer(problem.ranking, { length: "long", decline: false, adapter }, { signal });
  return { draft: text, reply };
}
