import type { Scope } from "../collection/collection.ts";
import type { Turn } from "../collection/conversations.ts";
import type { Evidence } from "../core/documents.ts";
import type { Task } from "../core/task.ts";
import type { AskOptions } from "../engine/engine.ts";
import type { Measured } from "../engine/measure.ts";
import type { Ranking } from "../engine/selection.ts";
import type { Surveying } from "../engine/survey.ts";
import { grade, houseRules, improve, saveHouseRules, writeRubric } from "../grade/grading.ts";
import type { Cell } from "../review/cells.ts";
import type { Exchange } from "../review/follow-up.ts";
import { grid } from "../review/grid.ts";
import { queryFor } from "../review/queries.ts";
import type { Item, Rubric } from "../rubric/items.ts";
import { surviving } from "./ladder.ts";
import type { Session } from "./session.ts";

/** A question waits for this many passages to be embedded. With more to go, it uses what there is. */
const WORTH_WAITING_FOR = 150;

export function askingCalls(session: Session) {
  const writing = <Result>(job: () => Promise<Result>) => session.urgent(() => session.generating(job));
  const collection = () => session.engine.collection;
  return {
    queryFor: async (question: string, history: Exchange[]) => queryFor(session.engine, question, history),
    searchKeywords: async (query: string, scope: Scope) => session.engine.searchKeywords(query, undefined, scope),
    survey: (question: string, scope: Scope, task: Task<Surveying>) =>
      session.urgent(() => session.engine.survey(question, scope, task)),
    async rank(question: string, scope: Scope, task: Task<Ranking>) {
      if (collection().unembedded() <= WORTH_WAITING_FOR) await surviving(() => session.engine.embed());
      return session.urgent(() => session.engine.rank(question, scope, task));
    },
    answer: (ranking: Ranking, options: AskOptions, task: Task<string>) =>
      writing(() => session.engine.answer(ranking, options, task)),
    recall: (ranking: Ranking, task: Task<string>) =>
      surviving(() => session.generating(() => session.engine.recall(ranking, task))),
    /** Reports the gains so far, which start afresh if the generator changes. */
    async measure(known: { question: string; answer: string }, candidates: Evidence[], task: Task<number[]>) {
      await writing(() => {
        const gains: number[] = [];
        const report = ({ gain }: Measured) => gains.push(gain) && task.report?.(gains);
        return session.engine.measure(known, candidates, { signal: task.signal, report });
      });
    },

    rubric: (ranking: Ranking, reference?: string) =>
      session.urgent(() => writeRubric(session.engine, ranking, { reference })),
    grade: (rubric: Rubric, answer: string) => session.urgent(() => grade(session.engine, rubric, answer)),
    improve: (given: Parameters<typeof improve>[1], options: AskOptions, task: Task<string>) =>
      writing(() => improve(session.engine, given, options, task)),
    houseRules: () => houseRules(session.engine),
    saveHouseRules: (rules: Item[]) => saveHouseRules(session.engine, rules),

    conversations: async () => (await collection().conversations.list()).map(({ name }) => name),
    conversation: (name: string) => collection().conversations.get(name),
    record: (name: string, turn: Turn) => collection().conversations.record(name, turn, true),
    deleteConversation: (name: string) => collection().conversations.delete(name),

    gridQuestions: async () => (await collection().store.get<string[]>("settings", "grid")) ?? [],
    async grid(questions: string[], scope: Scope, task: Task<Cell>) {
      await collection().store.put("settings", "grid", questions);
      await surviving(async () => {
        await session.engine.embed();
        for await (const cell of grid(session.engine, questions, scope, { signal: task.signal })) {
          await task.report?.(cell);
          await session.givingWay();
        }
      });
    },
  };
}
