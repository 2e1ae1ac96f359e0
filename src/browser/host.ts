import type { Reader } from "../../workers/reader.ts";
import type { Evidence, Hit } from "../core/documents.ts";
import { GainfulError, hasCode, messageOf } from "../core/errors.ts";
import type { Models } from "../core/models.ts";
import { createQueue, lazy, lazyEach, type Task } from "../core/task.ts";
import type { Answer } from "../engine/answer.ts";
import { Collection, type DocumentSummary } from "../engine/collection.ts";
import { type Added, type AskOptions, Engine, type InputFile, type Recalled } from "../engine/engine.ts";
import type { Known } from "../engine/learned.ts";
import type { Measured } from "../engine/measure.ts";
import type { Ranking } from "../engine/selection.ts";
import { type EvaluateOptions, type Method, type Outcome, outcomes } from "../evaluate/outcomes.ts";
import { type KnownQuestion, parseKnownQuestions } from "../evaluate/questions.ts";
import { writeSafetensors } from "../graphs/safetensors.ts";
import { openIdbStore } from "../storage/idb-store.ts";
import { parseAdapter } from "../tune/exchange.ts";
import { progressOf, type Run, type TuneOptions, type TuneProgress, type TuneResult, tune } from "../tune/tune.ts";
import { type Connection, connect } from "./bridge.ts";
import { Ladder, type LadderState, surviving } from "./ladder.ts";
import { fetchAdapter, Trainer } from "./selector-parts.ts";
import type { Settings } from "./settings.ts";

export interface HostState {
  documents?: DocumentSummary[];
  encoders?: LadderState;
  generator?: LadderState;
  tuning?: { tuned: boolean; answers: number; paused?: TuneProgress };
  /** Why embedding stopped, if it did. */
  problem?: string;
}

/** Downloads report thousands of times. The page hears of it at most once in this many milliseconds. */
const REPORT_INTERVAL = 40;
/** A question waits for this many passages to be embedded. With more to go, it uses what there is. */
const WORTH_WAITING_FOR = 150;

/** The engine as the page drives it: models load in the background, and long jobs give way to questions. */
export class Host {
  #engine!: Engine;
  #trainer!: Trainer;
  #state: HostState = {};
  #report: Task<HostState>["report"];
  #timer?: ReturnType<typeof setTimeout>;
  #proceed = () => {};
  #reader?: Connection<Reader>;
  readonly #jobs = new Set<Promise<unknown>>();
  /** Jobs that took turns token by token would keep evicting each other from the generator's cache. */
  readonly #generating = createQueue();
  readonly #otherTabs = new BroadcastChannel("gainful-collection");

  /** Opens the collection. The task goes on reporting the state for as long as the worker lives. */
  async start(settings: Settings, task: Task<HostState>): Promise<void> {
    this.#report = task.report;
    this.#trainer = new Trainer(settings);
    const ladders = lazy(async () => {
      const rungs = await (await import("./rungs.ts")).chooseRungs(settings);
      const encoders = new Ladder(rungs.encoders, (state) => this.#show({ encoders: state }));
      const generator = new Ladder(rungs.generators, (state) => this.#show({ generator: state }));
      this.#proceed = () => {
        encoders.proceed();
        generator.proceed();
      };
      return { encoders, generator };
    });
    const models: Models = {
      embedder: async () => (await (await ladders()).encoders.get()).embedder,
      selector: async () => (await (await ladders()).encoders.get()).selector,
      generator: async () => (await ladders()).generator.get(),
      adapter: lazyEach((name) => fetchAdapter(name, settings)),
      student: () => this.#trainer.student(),
    };
    const collection = new Collection(await openIdbStore("default"));
    this.#engine = new Engine(collection, models, (name, content) => this.#read(name, content));
    await collection.refresh();
    this.#otherTabs.onmessage = () => collection.refresh().then(() => this.#catchUp());
    this.#catchUp();
    Promise.all([models.embedder(), models.generator()]).catch((error) => this.#show({ problem: messageOf(error) }));
  }

  /** Agrees to the downloads that are waiting, and tries again whatever failed. */
  async proceed(): Promise<void> {
    this.#proceed();
    this.#catchUp();
  }

  async add(files: InputFile[], task: Task<Added>): Promise<Added[]> {
    const report = (added: Added) => {
      this.#changed();
      return task.report?.(added);
    };
    return this.#engine.add(files, { signal: task.signal, report });
  }

  async remove(name: string): Promise<void> {
    await this.#engine.remove(name).finally(() => this.#changed());
  }

  async searchKeywords(query: string): Promise<Hit[]> {
    return this.#engine.searchKeywords(query);
  }

  async rank(question: string, task: Task<Ranking>): Promise<Ranking> {
    if (this.#engine.collection.unembedded() <= WORTH_WAITING_FOR) await surviving(() => this.#engine.embed());
    return this.#urgent(() => this.#engine.rank(question, {}, task));
  }

  answer(ranking: Ranking, options: AskOptions, task: Task<string>): Promise<Answer> {
    return this.#urgent(() => this.#generating(() => this.#engine.answer(ranking, options, task)));
  }

  recall(ranking: Ranking, task: Task<string>): Promise<Recalled | undefined> {
    return surviving(() => this.#generating(() => this.#engine.recall(ranking, task)));
  }

  /** Reports the gains so far, which start afresh if the generator changes. */
  async measure(
    known: { question: string; answer: string },
    candidates: Evidence[],
    task: Task<number[]>,
  ): Promise<void> {
    await this.#urgent(() => {
      const gains: number[] = [];
      const report = ({ gain }: Measured) => gains.push(gain) && task.report?.(gains);
      return this.#generating(() => this.#engine.measure(known, candidates, { signal: task.signal, report }));
    });
  }

  /** Keeps answers that the user says are right, for tuning. */
  async confirm(known: Known[]): Promise<void> {
    await this.#engine.collection.learned.confirm(known).finally(() => this.#changed());
  }

  async readQuestions(file: File): Promise<KnownQuestion[]> {
    return parseKnownQuestions(file.name, new Uint8Array(await file.arrayBuffer()));
  }

  /** Reports each question's outcome. They start afresh if a model changes. */
  async evaluate(
    questions: KnownQuestion[],
    methods: Method[],
    options: EvaluateOptions,
    task: Task<[number, Outcome]>,
  ) {
    await surviving(async () => {
      await this.#engine.embed();
      let place = 0;
      for await (const outcome of outcomes(this.#engine, questions, methods, options, { signal: task.signal })) {
        await task.report?.([place++, outcome]);
        await this.#givingWay();
      }
    });
  }

  tune(options: TuneOptions, task: Task<TuneProgress>): Promise<TuneResult> {
    const report = async (progress: TuneProgress) => {
      await task.report?.(progress);
      await this.#givingWay();
    };
    const run = async () => {
      await Promise.all([this.#engine.embed(), this.#engine.models.generator()]);
      return tune(this.#engine, options, { signal: task.signal, report });
    };
    return navigator.locks.request("gainful-tuning", { ifAvailable: true }, async (lock) => {
      if (!lock) throw new GainfulError("usage", "Another tab is tuning this collection. Pause it there first.");
      return surviving(run).finally(() => {
        this.#trainer.stop();
        this.#changed();
      });
    });
  }

  async resetSelector(): Promise<void> {
    await this.#engine.collection.learned.reset().finally(() => this.#changed());
  }

  async exportSelector(): Promise<Blob> {
    return writeSafetensors((await this.#engine.adapterFor({}))!.tensors);
  }

  async importSelector(file: Blob): Promise<void> {
    await this.#engine.collection.learned.adopt(await parseAdapter(file, await this.#engine.models.adapter("gain")));
    this.#changed();
  }

  /** A reader that crashed on one file is replaced, so that the next is still read. */
  async #read(name: string, content: Blob) {
    this.#reader ??= connect(new Worker(new URL("../../workers/reader.ts", import.meta.url), { type: "module" }));
    return this.#reader.api.read(name, content).catch((error: unknown) => {
      if (hasCode(error, "back-end")) this.#reader = undefined;
      throw error;
    });
  }

  #urgent<Result>(job: () => Promise<Result>): Promise<Result> {
    const running = surviving(job).finally(() => this.#jobs.delete(running));
    this.#jobs.add(running);
    return running;
  }

  /** Waits for the questions being asked. One that is only waiting for its generator leaves the processor free. */
  async #givingWay(): Promise<void> {
    while (this.#jobs.size && this.#state.generator?.phase === "ready") await Promise.allSettled(this.#jobs);
  }

  #changed(): void {
    this.#otherTabs.postMessage("changed");
    this.#catchUp();
  }

  #catchUp(): void {
    const report = () => {
      this.#show({ documents: this.#engine.list() });
      return this.#givingWay();
    };
    const showTuning = async ({ learned }: Collection) => {
      const [selector, answers, run] = await Promise.all([
        learned.selector(),
        learned.answerCount(),
        learned.run<Run>(),
      ]);
      this.#show({ tuning: { tuned: !!selector, answers, paused: run && progressOf(run) } });
    };
    this.#show({ documents: this.#engine.list(), problem: undefined });
    Promise.all([surviving(() => this.#engine.embed({ report })), showTuning(this.#engine.collection)]).catch((error) =>
      this.#show({ problem: messageOf(error) }),
    );
  }

  #show(change: HostState): void {
    Object.assign(this.#state, change);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#report?.(this.#state);
    }, REPORT_INTERVAL);
  }
}
