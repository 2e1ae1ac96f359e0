import { checkQuestion } from "../answer/prompts.ts";
import type { Answer } from "../engine/answer.ts";
import type { Engine } from "../engine/engine.ts";
import { type Exchange, standAlone } from "./follow-up.ts";

/** The question as it stands alone after some earlier turns, which is what is searched for. */
export function queryFor(engine: Engine, question: string, history: Exchange[]): string {
  const index = engine.collection.index();
  const rarity = (term: string) => index.rarity(term);
  const previous = history.reduce<Exchange | undefined>((before, turn) => ({ ...turn, question: standAlone(turn.question, before, rarity) }), undefined);
  return standAlone(checkQuestion(question), previous, rarity);
}

export function exchangesOf(turns: { answer: Pick<Answer, "question" | "answer"> }[]): Exchange[] {
  return turns.map(({ answer: { question, answer } }) => ({ question, answer }));
}
