import { checkQuestion } from "../answer/prompts.ts";
import type { Engine } from "../engine/engine.ts";
import { type Exchange, standAlone } from "./follow-up.ts";

/** The question as it stands alone after some earlier turns, which is what is searched for. */
export function queryFor(engine: Engine, question: string, history: Exchange[]): string {
  const rarity = (term: string) => engine.collection.index().rarity(term);
  const previous = history.reduce<Exchange | undefined>(
    (before, turn) => ({ ...turn, question: standAlone(turn.question, before, rarity) }),
    undefined,
  );
  return standAlone(checkQuestion(question), previous, rarity);
}

/** A turn of a question file's `history`. */
export interface Said {
  speaker: string;
  text: string;
}

export function exchangesOf(history: Said[]): Exchange[] {
  return history.flatMap(({ speaker, text }, i) => {
    const next = history[i + 1];
    return speaker === "user" ? { question: text, answer: next && next.speaker !== "user" ? next.text : "" } : [];
  });
}
