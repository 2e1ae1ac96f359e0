import { signal } from "@preact/signals";
import type { Answer } from "../../answer/reply.ts";
import { messageOf } from "../../core/errors.ts";
import type { Item, Rubric } from "../../rubric/items.ts";
import type { Grade } from "../../rubric/reward.ts";
import { currentSignal, inquiry, type Side, showAnswer } from "./asking.ts";
import { engine } from "./engine.ts";

export interface Grading {
  rubric?: Rubric;
  /** By the text of the answer that was graded. */
  grades: Map<string, Grade>;
  /** The texts of the items that are house rules. */
  rules: string[];
  /** The rewards of the last round of improving: the answer's, and then the samples'. */
  rewards?: number[];
  rounds: number;
  working?: string;
  error?: string;
}

const FRESH: Grading = { grades: new Map(), rules: [], rounds: 0 };
export const grading = signal<Grading & { ranking?: unknown }>(FRESH);

/** Runs one step for the question on screen. Its outcome is dropped if another question has taken its place. */
async function step(working: string, job: (now: Grading) => Promise<Partial<Grading>>): Promise<void> {
  const { ranking } = inquiry.value ?? {};
  const now = grading.value.ranking === ranking ? grading.value : FRESH;
  grading.value = { ...now, ranking, working, error: undefined };
  const change = await job(now).catch((error: unknown) => ({ error: messageOf(error) }));
  if (inquiry.value?.ranking === ranking) grading.value = { ...grading.value, ...change, working: undefined };
}

/** Grades an answer, under the question's rubric or under a changed one. */
export function gradeAnswer({ answer }: Answer, change: { items?: Item[]; reference?: string } = {}): Promise<void> {
  return step("Grading…", async (now) => {
    const { api } = await engine();
    const written =
      (change.reference === undefined && now.rubric) || (await api.rubric(inquiry.value!.ranking!, change.reference));
    const rubric = change.items ? { ...written, items: change.items } : written;
    const grades = new Map(rubric === now.rubric ? now.grades : []).set(answer, await api.grade(rubric, answer));
    return { rubric, grades, rules: (await api.houseRules()).map(({ text }) => text) };
  });
}

export function setHouseRule(item: Item, kept: boolean): Promise<void> {
  return step("Saving…", async () => {
    const { api } = await engine();
    const rules = [...(await api.houseRules()).filter(({ text }) => text !== item.text), ...(kept ? [item] : [])];
    await api.saveHouseRules(rules);
    return { rules: rules.map(({ text }) => text) };
  });
}

export function improveAnswer(select: Side, answer: Answer): Promise<void> {
  const [signal, ranking] = [currentSignal(), inquiry.value!.ranking!];
  return step("Writing four more answers…", async ({ rubric, grades, rounds }) => {
    const best = await (await engine()).api.improve(
      { ranking, rubric: rubric!, answer, round: rounds },
      { select },
      { signal },
    );
    if (!signal.aborted) await showAnswer(select, best.answer);
    return { grades: new Map(grades).set(best.answer.answer, best.grade), rewards: best.rewards, rounds: rounds + 1 };
  });
}
