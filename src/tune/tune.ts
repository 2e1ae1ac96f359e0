import type { Known } from "../collection/learned.ts";
import { at } from "../core/lists.ts";
import { averageScore } from "../core/scoring.ts";
import type { Task } from "../core/task.ts";
import type { Engine } from "../engine/engine.ts";
import { exampleFor, labelsFor } from "../engine/examples.ts";
import { toAdapter } from "../graphs/adapter.ts";
import { type Checkpoint, startingFrom } from "../train/adam.ts";
import { type Course, distil, GROUPS_A_STEP, type Lesson } from "../train/distil.ts";
import { isTeachable, worthMeasuring } from "../train/label.ts";
import { SHORT_QUESTIONS } from "../train/questions.ts";
import { gainLesson } from "../train/targets.ts";
import { type Change, changeOf, leads, type Paired } from "./change.ts";
import { Clock, runAlone, type Timed } from "./clock.ts";
import { isHeldOut } from "./held-out.ts";
import { writtenQuestions } from "./written.ts";

export interface TuneOptions {
  /** The time budget of a new run. Default 15. A paused run keeps its own unless this is given. */
  minutes?: number;
  /** Questions to use before any are written. Those with answers are kept for later runs too. */
  questions?: (Pick<Known, "question"> & Partial<Known>)[];
  /** Lessons that were labelled elsewhere. */
  lessons?: Lesson[];
}

export interface TuneProgress {
  stage: "labelling" | "training" | "checking";
  spentMs: number;
  budgetMs: number;
  /** Questions that are learned from, and the gains measured for them. */
  questions: number;
  labels: number;
  /** One for each training step so far. */
  losses: number[];
}

export interface TuneResult extends Pick<TuneProgress, "questions" | "labels" | "losses">, Change {
  /** How many held-out questions were answered with both selectors. `before` and `after` are their Avg on them. */
  checked: number;
  adopted: boolean;
}

/** All that a paused run needs to go on. */
export interface Run extends TuneProgress, Timed {
  seen: Set<string>;
  lessons: Lesson[];
  heldOut: Known[];
  training?: { steps: number; checkpoint: Checkpoint };
  scores: Paired;
}

const DEFAULT_MINUTES = 15;
/** The share of the budget by which each stage ends. */
const ENDS = { labelling: 0.65, training: 0.8, checking: 1 };
/** One question in this many is held out. */
const HELD_OUT = 4;
const EPOCHS = 2;
/** Low, so that a few hundred written questions adjust the selector and do not replace what it knows. */
const RATES = { network: 2e-4, features: 2e-3 };

class Tuning {
  private readonly engine: Engine;
  readonly run: Run;
  private readonly task: Task<TuneProgress>;
  readonly clock: Clock<Run>;

  constructor(engine: Engine, run: Run, task: Task<TuneProgress>) {
    this.engine = engine;
    this.run = run;
    this.task = task;
    this.clock = new Clock(engine, "tuning", run, { ...task, report: () => task.report?.(progressOf(run)) });
  }

  async label(given: NonNullable<TuneOptions["questions"]>): Promise<void> {
    const { engine, run } = this;
    const quietly = { signal: this.task.signal };
    const take = async ({ question, answers }: (typeof given)[number]) => {
      if (run.seen.has(question)) return;
      if (answers && (await isHeldOut(question, HELD_OUT))) run.heldOut.push({ question, answers });
      else await this.learnFrom({ question, answers: answers ?? [(await engine.ask(question, {}, quietly)).answer] });
      run.seen.add(question);
    };
    for (const source of [
      await engine.collection.learned.answers(),
      given,
      writtenQuestions(engine, SHORT_QUESTIONS, quietly),
    ]) {
      for await (const known of source) {
        await take(known);
        if (!(await this.tick())) return;
      }
    }
  }

  async train(): Promise<void> {
    const { engine, run } = this;
    const models = { student: await engine.models.student(), selector: await engine.models.selector() };
    const course = (steps: number): Course => ({ job: "gain", lessons: run.lessons, steps, rates: RATES });
    if (!run.training) {
      const { tensors } = (await engine.adapterFor({}))!;
      // The first trial step compiles the gradients. The second shows how many steps there is time for.
      const times: number[] = [];
      await distil(models, course(2), startingFrom(tensors), { report: () => times.push(performance.now()) });
      const affordable = ((ENDS.training - ENDS.labelling) * run.budgetMs) / (at(times, 1) - at(times, 0));
      const steps = Math.ceil(Math.min(affordable, (EPOCHS * run.lessons.length) / GROUPS_A_STEP));
      run.training = { steps, checkpoint: startingFrom(tensors) };
    }
    const report = ({ loss }: { loss: number }) => run.losses.push(loss) && this.tick();
    await distil(models, course(run.training.steps), run.training.checkpoint, { signal: this.task.signal, report });
  }

  /** Answers the held-out questions with both selectors, and adopts the new one if it leads by over a standard error. */
  async check(): Promise<boolean> {
    const { engine, run } = this;
    if (!run.training) return false;
    const tuned = await toAdapter(run.training.checkpoint.parameters);
    for (const { question, answers } of run.heldOut.slice(run.scores.length)) {
      const score = async (selector?: typeof tuned) => {
        const { answer } = await engine.ask(question, { decline: false, selector }, { signal: this.task.signal });
        return 100 * averageScore(answer, answers);
      };
      run.scores.push([await score(), await score(tuned)]);
      if (!(await this.tick())) break;
    }
    const wins = leads(run.scores);
    if (wins) await engine.collection.learned.adopt(tuned);
    return wins;
  }

  /** Reports progress, and says whether the stage has time left. */
  async tick(): Promise<boolean> {
    return (await this.clock.tick()) < ENDS[this.run.stage];
  }

  private async learnFrom(known: Known): Promise<void> {
    const quietly = { signal: this.task.signal };
    const example = await exampleFor(this.engine, known, quietly);
    if (!isTeachable(example)) return;
    const labels = await labelsFor(this.engine, worthMeasuring(example), quietly);
    // The paper's filter. It also drops written questions that do not ask for their answer.
    if (!labels.answered) return;
    this.run.lessons.push(gainLesson(example, labels));
    this.run.questions++;
    this.run.labels += Object.keys(labels.gains).length;
  }
}

export function progressOf({ stage, spentMs, budgetMs, questions, labels, losses }: Run): TuneProgress {
  return { stage, spentMs, budgetMs, questions, labels, losses };
}

function newRun(): Run {
  const counts = { spentMs: 0, budgetMs: DEFAULT_MINUTES * 60_000, questions: 0, labels: 0 };
  return {
    stage: "labelling",
    ...counts,
    losses: [],
    documents: [],
    seen: new Set(),
    lessons: [],
    heldOut: [],
    scores: [],
  };
}

/**
 * Tunes the gain selector to a collection and its generator, with no need of known answers. Aborting the task pauses
 * the run, and the next call goes on from there.
 */
export function tune(engine: Engine, options: TuneOptions = {}, task: Task<TuneProgress> = {}): Promise<TuneResult> {
  return runAlone(engine, options.minutes, () => runStages(engine, options, task));
}

async function runStages(engine: Engine, options: TuneOptions, task: Task<TuneProgress>): Promise<TuneResult> {
  const { minutes, questions = [], lessons = [] } = options;
  const { learned } = engine.collection;
  await learned.confirm(questions.flatMap(({ question, answers }) => (answers?.length ? { question, answers } : [])));
  const run = (await learned.run<Run>("tuning")) ?? newRun();
  if (minutes) run.budgetMs = minutes * 60_000;
  const tuning = new Tuning(engine, run, task);
  let adopted: boolean;
  try {
    for (const lesson of lessons.filter(({ question }) => !run.seen.has(question))) {
      run.seen.add(lesson.question);
      run.lessons.push(lesson);
      run.questions++;
      run.labels += lesson.texts.length;
    }
    if (run.stage === "labelling") {
      await tuning.tick();
      await tuning.label(questions.filter(({ answers }) => !answers));
      run.stage = "training";
    }
    if (run.stage === "training" && run.lessons.length) await tuning.train();
    run.stage = "checking";
    adopted = await tuning.check();
  } catch (error) {
    await tuning.clock.save();
    throw error;
  }
  await learned.dropRun("tuning");
  const { scores, labels, losses } = run;
  return { questions: run.questions, labels, ...changeOf(scores), checked: scores.length, adopted, losses };
}
