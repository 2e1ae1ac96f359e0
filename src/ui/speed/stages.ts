import type { SpeedCalls } from "../../browser/host-speed.ts";
import type { LadderStates } from "../../browser/model-ladders.ts";
import { at } from "../../core/lists.ts";
import { median, sum } from "../../core/numbers.ts";
import { holdsAnswer } from "../../core/scoring.ts";
import type { Workload } from "./workload.ts";

export interface Figure {
  value: number;
  unit: string;
  /** Whether the work came out right, where that can be told. */
  detail?: string;
}

interface Stage {
  name: string;
  label: string;
  needs: (keyof LadderStates)[];
  run(api: SpeedCalls, workload: Workload): Promise<Figure>;
}

/** Passages that are embedded first and not timed, so that kernels and shaders have been compiled. */
export const WARM_UP = 32;
/** For each stage that stores its results, and so needs questions of its own. */
const QUESTIONS = 5;

/** The first question warms up. */
async function overQuestions(
  questions: Workload["questions"],
  time: (question: string) => ReturnType<SpeedCalls["timeAsk"]>,
) {
  const results = [];
  for (const { question, answers } of questions) results.push({ ...(await time(question)), answers });
  const counted = results.slice(1);
  const right = counted.filter(({ text, answers }) => holdsAnswer(text, answers)).length;
  return { value: median(counted.map(({ ms }) => ms)), unit: "ms", detail: `${right} of ${counted.length} right` };
}

export const STAGES: Stage[] = [
  {
    name: "embed",
    label: "Indexing",
    needs: ["encoders"],
    async run(api, { passages }) {
      await api.timeEmbed("warm-up.jsonl", passages.slice(0, WARM_UP));
      const ms = await api.timeEmbed("passages.jsonl", passages.slice(WARM_UP));
      return { value: (1000 * (passages.length - WARM_UP)) / ms, unit: "passages/s" };
    },
  },
  {
    name: "rerank",
    label: "Reranking 100 passages",
    needs: ["encoders"],
    async run(api, { questions }) {
      await api.timeRerank(at(questions, 0).question);
      return { value: (await api.timeRerank(at(questions, 1).question)).ms, unit: "ms" };
    },
  },
  {
    name: "select",
    label: "Choosing evidence",
    needs: ["encoders"],
    run: (api, { questions }) =>
      overQuestions(questions.slice(0, QUESTIONS), (question) => api.timeSelect(question, { decline: false })),
  },
  {
    name: "ask",
    label: "A short answer",
    needs: ["encoders", "checkers", "generator"],
    run: (api, { questions }) => overQuestions(questions.slice(QUESTIONS, 2 * QUESTIONS), api.timeAsk),
  },
  {
    name: "generate",
    label: "A long answer",
    needs: ["encoders", "generator"],
    async run(api, { questions }) {
      const runs = [];
      for (const [i, { question }] of questions.slice(0, 2).entries()) runs.push(await api.timeGenerate(question, i));
      const [read, written] = [sum(runs.map(({ prompt }) => prompt.length)), sum(runs.map(({ tokens }) => tokens))];
      const value = sum(runs.map(({ ms }) => ms)) / runs.length;
      return { value, unit: "ms", detail: `${read / runs.length} tokens read, ${written / runs.length} written` };
    },
  },
];
