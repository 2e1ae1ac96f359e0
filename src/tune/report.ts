import { signed } from "../core/numbers.ts";
import type { TuneProgress, TuneResult } from "./tune.ts";

/** Tuning in words, the same for the page and the command. */

/** With fewer held-out questions than this, a change says nothing. */
export const LEAST_CHECKED = 5;

export function describeProgress({ stage, questions, labels, losses, spentMs, budgetMs }: TuneProgress): string {
  const doing = {
    labelling: `writing questions and measuring gains (${questions} questions, ${labels} gains)`,
    training: `training (step ${losses.length}${losses.length ? `, loss ${losses.at(-1)?.toFixed(2)}` : ""})`,
    checking: "answering held-out questions with both selectors",
  };
  return `${doing[stage]}, ${Math.max(1, Math.ceil((budgetMs - spentMs) / 60_000))} min left at most`;
}

export function describeResult({ questions, labels, checked, before, after, interval, adopted }: TuneResult): string {
  if (checked < LEAST_CHECKED || before === null || after === null || !interval) {
    return `There were too few questions to train and check a selector (${questions} to learn from, ${checked} held out). Give it more time or more documents.`;
  }
  const change = `${signed(after - before)}; 95%: ${interval.map(signed).join(" to ")}`;
  return [
    `Learned from ${questions} questions and ${labels} measured gains.`,
    `On ${checked} held-out questions, Avg went from ${before.toFixed(1)} to ${after.toFixed(1)} (${change}).`,
    adopted ? "The tuned selector is now in use." : "That is no clear win, so nothing has changed.",
  ].join(" ");
}
