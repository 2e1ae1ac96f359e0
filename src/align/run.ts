import type { Adaptable } from "../core/policy.ts";
import type { Variant } from "../rubric/items.ts";
import type { Checkpoint } from "../train/adam.ts";
import type { Change, Paired } from "../tune/change.ts";
import type { Timed } from "../tune/clock.ts";
import type { AlignQuestion } from "./problems.ts";
import type { AlignStep } from "./step.ts";

export interface AlignOptions {
  /** The time budget of a new run. Default 30. A paused run keeps its own unless this is given. */
  minutes?: number;
  /** Ends GRPO after so many steps, if time has not. Runs that end by it are repeatable. */
  steps?: number;
  /** Supervised steps before GRPO, in a run that starts from no adapter. Default 250, within a fifth of the time. */
  warmSteps?: number;
  /** Without any, they are written from the collection. */
  questions?: AlignQuestion[];
  /** The kind of rubric that rewards the samples. Default `buckets`. */
  variant?: Variant;
}

export interface AlignProgress {
  stage: "writing" | "warming" | "training" | "checking";
  spentMs: number;
  budgetMs: number;
  /** How many are learned from. */
  questions: number;
  /** The supervised steps taken, and then each of GRPO's. */
  warmed: number;
  history: AlignStep[];
}

/** `before`, `after` and `interval` are for the reward of the generator's own paragraphs, on held-out questions. */
export interface AlignResult extends Pick<AlignProgress, "questions" | "warmed" | "history">, Change {
  checked: number;
  /** The same for the answers that checking and repair make of them. */
  answers: Change;
  adopted: boolean;
}

/** All that a paused run needs to go on. */
export interface AlignRun extends Omit<AlignProgress, "questions">, Timed, Pick<AlignOptions, "steps" | "variant"> {
  base: Adaptable["base"];
  warmSteps: number;
  training: AlignQuestion[];
  heldOut: AlignQuestion[];
  checkpoint: Checkpoint;
  scores: { drafts: Paired; answers: Paired };
}

export function alignProgress({ stage, spentMs, budgetMs, training, warmed, history }: AlignRun): AlignProgress {
  return { stage, spentMs, budgetMs, questions: training.length, warmed, history };
}
