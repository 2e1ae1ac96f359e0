import { checkQuestion } from "../answer/prompts.ts";
import { GainfulError } from "../core/errors.ts";
import type { Task } from "../core/task.ts";
import { adapterInUse } from "../engine/aligned.ts";
import type { Engine } from "../engine/engine.ts";
import { startingFrom } from "../train/adam.ts";
import { changeOf } from "../tune/change.ts";
import { Clock, runAlone } from "../tune/clock.ts";
import { adaptableOf } from "./exchange.ts";
import { type AlignOptions, type AlignProgress, type AlignResult, type AlignRun, alignProgress } from "./run.ts";
import { Stages } from "./stages.ts";
import type { Learner } from "./step.ts";

const DEFAULT_MINUTES = 30;
const WARM_STEPS = 250;

/** A new run goes on from the adapter in use. */
async function newRun(
  { engine, adaptable, policy }: Learner,
  { warmSteps = WARM_STEPS }: AlignOptions,
): Promise<AlignRun> {
  const former = await adapterInUse(engine, await engine.models.generator());
  return {
    stage: "writing",
    spentMs: 0,
    budgetMs: DEFAULT_MINUTES * 60_000,
    documents: [],
    base: adaptable.base,
    training: [],
    heldOut: [],
    warmSteps: former ? 0 : warmSteps,
    warmed: 0,
    history: [],
    checkpoint: startingFrom(former?.tensors ?? (await policy.start())),
    scores: { drafts: [], answers: [] },
  };
}

/**
 * Trains the collection's adapter for long answers with GRPO, against rubrics. Aborting the task pauses the run, and the
 * next call goes on from there.
 */
export function align(
  engine: Engine,
  options: AlignOptions = {},
  task: Task<AlignProgress> = {},
): Promise<AlignResult> {
  return runAlone(engine, options.minutes, () => runStages(engine, options, task));
}

async function runStages(engine: Engine, options: AlignOptions, task: Task<AlignProgress>): Promise<AlignResult> {
  const { minutes, steps, variant } = options;
  const { learned } = engine.collection;
  const given = (options.questions ?? []).map((asked) => ({ ...asked, question: checkQuestion(asked.question) }));
  // Passages that are not there are refused now, and not in the middle of a run.
  for (const { question, within } of given) if (within) await engine.search(question, { within, top: 1 });
  const learner = { engine, adaptable: await adaptableOf(engine), policy: await engine.models.policy() };
  const run = (await learned.run<AlignRun>("aligning")) ?? (await newRun(learner, options));
  if (run.base.weights !== learner.adaptable.base.weights)
    throw new GainfulError("usage", `A paused run is for ${run.base.id}. Go on with that generator, or reset it.`);
  Object.assign(
    run,
    minutes && { budgetMs: minutes * 60_000 },
    steps !== undefined && { steps },
    variant && { variant },
  );
  const clock = new Clock(engine, "aligning", run, { ...task, report: () => task.report?.(alignProgress(run)) });
  const stages = new Stages(learner, run, clock, { signal: task.signal });
  let adopted: boolean;
  try {
    for (const asked of run.stage === "checking" ? [] : given) await stages.take(asked);
    if (run.stage === "writing") {
      if (!given.length) await stages.write();
      run.stage = "warming";
    }
    if (run.stage === "warming") {
      await stages.warm();
      run.stage = "training";
    }
    if (run.stage === "training") await stages.train();
    run.stage = "checking";
    adopted = run.warmed + run.history.length > 0 && (await stages.check());
  } catch (error) {
    await clock.save();
    throw error;
  }
  await learned.dropRun("aligning");
  const { training, warmed, history, scores } = run;
  const checks = { checked: scores.drafts.length, ...changeOf(scores.drafts), answers: changeOf(scores.answers) };
  return { questions: training.length, ...checks, adopted, warmed, history };
}
