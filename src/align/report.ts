/** Alignment in words, the same for the page and the command. */
import { counted } from "../core/amounts.ts";
import { describeChange, LEAST_CHECKED } from "../tune/change.ts";
import { minutesLeft } from "../tune/report.ts";
import type { AlignProgress, AlignResult } from "./run.ts";
import type { AlignStep } from "./step.ts";

const percent = (share: number) => `${Math.round(100 * share)}%`;

export function describeStep({ step, reward, kl, words, copied, repeated }: AlignStep): string {
  const habits = `${Math.round(words)} words, ${percent(copied)} copied, ${percent(repeated)} repeated`;
  return `Step ${step}: reward ${percent(reward)}, KL ${kl.toFixed(3)}, ${habits}`;
}

export function describeAligning(progress: AlignProgress): string {
  const doing = {
    writing: `writing questions (${progress.questions})`,
    warming: `learning from its own repaired answers (${progress.warmed} done)`,
    training: `training (${counted(progress.history.length, "step")} done)`,
    checking: "answering held-out questions with and without the new adapter",
  };
  return `${doing[progress.stage]}, ${minutesLeft(progress)}`;
}

export function describeAligned(result: AlignResult): string {
  const { questions, warmed, history, checked, answers, adopted } = result;
  const learned = `${counted(warmed, "supervised step")} and ${history.length} of GRPO on ${counted(questions, "question")}`;
  if (checked < LEAST_CHECKED) {
    return `That was too little to train and check an adapter (${learned}, ${checked} checked). Give it more time, questions or documents.`;
  }
  return [
    `Took ${learned}.`,
    `On ${checked} held-out questions, the reward of the model's own paragraphs, in percent, went ${describeChange(result, 100)},`,
    `and that of the repaired answers ${describeChange(answers, 100)}.`,
    adopted ? "Long answers now use the new adapter." : "That is no clear win, so answers have not changed.",
  ].join(" ");
}
