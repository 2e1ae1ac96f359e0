import { describeChange, LEAST_CHECKED } from "./change.ts";
import type { TuneProgress, TuneResult } from "./tune.ts";

/** Tuning in words, the same for the page and the command. */

export function minutesLeft({ spentMs, budgetMs }: Pick<TuneProgress, "spentMs" | "budgetMs">): string {
  return `${Math.max(1, Math.ceil((budgetMs - spentMs) / 60_000))} min left at most`;
}

export function describeProgress({ stage, questions, labels, losses, ...time }: TuneProgress): string {
  const doing = {
    labelling: `writing questions and measuring gains (${questions} questions, ${labels} gains)`,
    training: `training (step ${losses.length}${losses.length ? `, loss ${losses.at(-1)?.toFixed(2)}` : ""})`,
    checking: "answering held-out questions with both selectors",
  };
  return `${doing[stage]}, ${minutesLeft(time)}`;
}

export function describeResult({ questions, labels, checked, adopted, ...change }: TuneResult): string {
  if (checked < LEAST_CHECKED) {
    return `There were too few questions to train and check a selector (${questions} to learn from, ${checked} held out). Give it more time or more documents.`;
  }
  return [
    `Learned from ${questions} questions and ${labels} measured gains.`,
    `On ${checked} held-out questions, Avg went ${describeChange(change)}.`,
    adopted ? "The tuned selector is now in use." : "That is no clear win, so nothing has changed.",
  ].join(" ");
}
