import { hasCode } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import { sum } from "../core/numbers.ts";
import { seeded, shuffled } from "../core/random.ts";
import { lazyEach, type Task } from "../core/task.ts";
import { adapterInUse } from "../engine/aligned.ts";
import { documentsAreSilent } from "../engine/selection.ts";
import { toAdapter } from "../graphs/adapter.ts";
import { startingFrom } from "../train/adam.ts";
import { LEAST_CHECKED, leads } from "../tune/change.ts";
import type { Clock } from "../tune/clock.ts";
import { isHeldOut } from "../tune/held-out.ts";
import { writtenQuestions } from "../tune/written.ts";
import { type AlignQuestion, attempt, type Problem, pose } from "./problems.ts";
import { OPEN_QUESTIONS } from "./questions.ts";
import { rewardOf } from "./reward.ts";
import type { AlignRun } from "./run.ts";
import { type Course, type Learner, takeStep, warmStep } from "./step.ts";

/** The share of the budget by which each stage ends. */
const ENDS = { writing: 0.08, warming: 0.2, training: 0.94, checking: 1 };
/** One question in this many is held out, and so is any while there are too few for a check. */
const HELD_OUT = 8;
const MOST_WRITTEN = 500;
/** Passes over the questions. With more, a small collection would be learned by heart. */
const MOST_EPOCHS = { warming: 2, training: 6 };
const QUESTIONS_A_STEP = 2;
/** In tokens. The trainer's memory grows with the square of this. */
const LONGEST_PROMPT = 640;
/** The peak learning rates, and the steps that they take to reach. */
const [RATES, RISE] = [{ warming: 0.015, training: 0.002 }, 5];

/** The stages of a run. Each changes the run only between steps, so it can be saved at any tick. */
export class Stages {
  private readonly learner: Learner;
  private readonly run: AlignRun;
  private readonly clock: Clock<AlignRun>;
  private readonly quietly: Task;
  /** Nothing for a question that the documents do not answer, or that is too long to train on. */
  private readonly posed = lazyEach(async (asked: AlignQuestion) => {
    const problem = await pose(this.learner.engine, asked, this.run.variant).catch((error: unknown) => {
      if (!hasCode(error, "limit")) throw error;
    });
    return problem && !documentsAreSilent(problem.ranking) && problem.prompt.length <= LONGEST_PROMPT
      ? problem
      : undefined;
  });

  constructor(learner: Learner, run: AlignRun, clock: Clock<AlignRun>, quietly: Task) {
    this.learner = learner;
    this.run = run;
    this.clock = clock;
    this.quietly = quietly;
  }

  async take(asked: AlignQuestion): Promise<void> {
    const { training, heldOut } = this.run;
    if ([...training, ...heldOut].some(({ question }) => question === asked.question)) return;
    const isNeeded = heldOut.length < Math.min(LEAST_CHECKED, training.length);
    (isNeeded || (await isHeldOut(asked.question, HELD_OUT)) ? heldOut : training).push(asked);
  }

  async write(): Promise<void> {
    const { training, heldOut } = this.run;
    for await (const written of writtenQuestions(this.learner.engine, OPEN_QUESTIONS, this.quietly)) {
      await this.take(written);
      const isLate = (await this.clock.tick()) > ENDS.writing && heldOut.length >= LEAST_CHECKED;
      if (isLate || training.length >= MOST_WRITTEN) return;
    }
  }

  async warm(): Promise<void> {
    const { run } = this;
    const steps = Math.min(run.warmSteps, MOST_EPOCHS.warming * run.training.length);
    for (;;) {
      const [course, [problem]] = [await this.course("warming", run.warmed, steps), await this.problems(run.warmed, 1)];
      if (!course || !problem) break;
      run.checkpoint = await warmStep(this.learner, problem, course, this.quietly);
      run.warmed++;
    }
    // GRPO's gradients are of another size.
    run.checkpoint = startingFrom(run.checkpoint.parameters);
  }

  async train(): Promise<void> {
    const { run, clock } = this;
    const steps = run.steps ?? Math.ceil((MOST_EPOCHS.training * run.training.length) / QUESTIONS_A_STEP);
    const task = { ...this.quietly, report: () => clock.tick() };
    for (;;) {
      const done = run.history.length;
      const course = await this.course("training", done, steps);
      const problems = course ? await this.problems(run.warmed + done * QUESTIONS_A_STEP, QUESTIONS_A_STEP) : [];
      if (!course || !problems.length) return;
      const { checkpoint, row } = await takeStep(this.learner, problems, course, task);
      run.checkpoint = checkpoint;
      run.history.push(row);
    }
  }

  /** Answers held-out questions as before and with the new adapter, which is switched on if it wins. */
  async check(): Promise<boolean> {
    const { engine, adaptable } = this.learner;
    const { heldOut, checkpoint, scores } = this.run;
    const adapter = await toAdapter(checkpoint.parameters);
    const former = (await adapterInUse(engine, await engine.models.generator())) ?? false;
    while (heldOut[0] && ((await this.clock.tick()) < ENDS.checking || scores.drafts.length < LEAST_CHECKED)) {
      const problem = await this.posed(heldOut[0]);
      if (problem) {
        const before = await attempt(engine, problem, former, this.quietly);
        const after = await attempt(engine, problem, adapter, this.quietly);
        const reward = async (text: string) => (await rewardOf(engine, problem, text)).reward;
        const drafts: [number, number] = [await reward(before.draft), await reward(after.draft)];
        scores.answers.push([await reward(before.reply.answer), await reward(after.reply.answer)]);
        scores.drafts.push(drafts);
      }
      heldOut.shift();
    }
    // Repair gives an answer much of its reward whatever the paragraph, so a better paragraph alone is no win.
    const on = leads(scores.drafts) && sum(scores.answers.map(([before, after]) => after - before)) > 0;
    const { learned } = engine.collection;
    // One that lost is kept too, switched off, unless it would replace another.
    if (on || !(await learned.aligned())) await learned.setAligned({ adapter, base: adaptable.base, on });
    return on;
  }

  /** The next step, if a stage has one. Its learning rate falls to nothing over the steps or the time, whichever is shorter. */
  private async course(stage: keyof typeof RATES, done: number, steps: number): Promise<Course | undefined> {
    const late = (await this.clock.tick()) / ENDS[stage];
    if (done >= steps || late >= 1) return undefined;
    const left = 1 - Math.max(done / steps, this.run.steps === undefined ? late : 0);
    return { step: done + 1, rate: RATES[stage] * Math.min(left, (done + 1) / RISE), from: this.run.checkpoint };
  }

  /** Each pass over the questions has its own order. One that cannot be trained on is dropped when it comes up. */
  private async problems(first: number, count: number): Promise<Problem[]> {
    const { training } = this.run;
    const problems: Problem[] = [];
    while (problems.length < Math.min(count, training.length)) {
      const place = first + problems.length;
      const asked = at(shuffled(training, seeded(Math.floor(place / training.length))), place % training.length);
      const problem = await this.posed(asked);
      if (problem) problems.push(problem);
      else training.splice(training.indexOf(asked), 1);
    }
    return problems;
  }
}
