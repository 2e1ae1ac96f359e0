import type { AskOptions } from "../engine/engine.ts";
import type { Session } from "./session.ts";
import { ask, type CorpusRow, embed, generate, rerank, select } from "./timings.ts";

export function speedCalls(session: Session) {
  return {
    timeEmbed: (name: string, rows: CorpusRow[]) => embed(session.engine, name, rows),
    timeRerank: (question: string) => rerank(session.engine, question),
    timeSelect: (question: string, options: AskOptions) => select(session.engine, question, options),
    timeAsk: (question: string) => ask(session.engine, question),
    timeGenerate: (question: string, serial: number) => generate(session.engine, question, serial),
  };
}

export type SpeedCalls = ReturnType<typeof speedCalls>;
