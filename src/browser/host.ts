import type { Imported } from "../archive/collection-archive.ts";
import type { Evidence, Hit, Span } from "../core/documents.ts";
import { GainfulError, hasCode, messageOf } from "../core/errors.ts";
import type { Languages } from "../core/models.ts";
import { pace } from "../core/pace.ts";
import type { InputFile } from "../core/reading.ts";
import { createQueue, type Task } from "../core/task.ts";
import type { Answer } from "../engine/answer.ts";
import { Collection, type DocumentSummary, type EmbedProgress, type Scope } from "../engine/collection.ts";
import { type AskOptions, Engine, type Recalled } from "../engine/engine.ts";
import type { Known } from "../engine/learned.ts";
import type { Measured } from "../engine/measure.ts";
import type { Ranking } from "../engine/selection.ts";
import type { View } from "../engine/view.ts";
import { type EvaluateOptions, type Method, type Outcome, outcomes } from "../evaluate/outcomes.ts";
import type { KnownQuestion } from "../evaluate/questions.ts";
import { writeSafetensors } from "../graphs/safetensors.ts";
import { openIdbStore } from "../storage/idb-store.ts";
import { progressOf, type Run, type TuneOptions, type TuneProgress, type TuneResult, tune } from "../tune/tune.ts";
import { Inbox, type InboxState } from "./inbox.ts";
import { type LadderState, surviving } from "./ladder.ts";
import { browserModels } from "./model-ladders.ts";
import { browserReaders } from "./readers.ts";
import type { Settings } from "./settings.ts";

export interface HostState {
  documents?: DocumentSummary[];
  languages?: Languages;
  inbox?: InboxState;
  paused?: boolean;
  embeddingSeconds?: number;
  /** Whether another tab has deleted the collection. */
  deleted?: boolean;
  encoders?: LadderState;
  generator?: LadderState;
  tuning?: { tuned: boolean; answers: number; paused?: TuneProgress };
  /** Why work in the background stopped, if it did. */
  problem?: string;
}

/** Downloads report thousands of times. The page hears of it at most once in this many milliseconds. */
const REPORT_INTERVAL = 40;
/** A question waits for this many passages to be embedded. With more to go, it uses what there is. */
const WORTH_WAITING_FOR = 150;

const archives = () => import("../archive/collection-archive.ts");

/** The engine as the page drives it: models load in the background, and long jobs give way to questions. */
export class Host {
  #engine!: Engine;
  #models!: ReturnType<typeof browserModels>;
  #inbox!: Inbox;
  #otherTabs!: BroadcastChannel;
  #state: HostState = {};
  #report: Task<HostState>["report"];
  #timer?: ReturnType<typeof setTimeout>;
  #embedding = new AbortController();
  readonly #jobs = new Set<Promise<unknown>>();
  /** Jobs that took turns token by token would keep evicting each other from the generator's cache. */
  readonly #generating = createQueue();

  /** Opens the collection. The task goes on reporting the state for as long as the worker lives. */
  async start(settings: Settings, task: Task<HostState>): Promise<void> {
    this.#report = task.report;
    const name = `gainful-collection/${settings.collection}`;
    const collection = new Collection(await openIdbStore(settings.collection, () => this.#show({ deleted: true })));
    const languages = await collection.languages();
    this.#models = browserModels(settings, languages, (ladders) => this.#show(ladders));
    const { models } = this.#models;
    this.#engine = new Engine(collection, models, browserReaders());
    this.#inbox = new Inbox(this.#engine, name, {
      show: (inbox) => this.#show({ inbox }),
      stored: () => this.#changed(),
    });
    await collection.refresh();
    this.#otherTabs = new BroadcastChannel(name);
    this.#otherTabs.onmessage = () => collection.refresh().then(() => this.#catchUp());
    this.#show({ languages });
    this.#goOn();
    this.#inBackground(Promise.all([models.embedder(), models.generator()]));
  }

  /** Agrees to the downloads that are waiting, and tries again whatever failed. */
  async proceed(): Promise<void> {
    await this.#models.proceed();
    this.#goOn();
  }

  /** Returns once the files are stored. They are read afterwards. */
  async add(files: InputFile[]): Promise<void> {
    await this.#inbox.take(files);
    this.#goOn();
  }

  /** Pauses or resumes reading and embedding. */
  async setPaused(paused: boolean): Promise<void> {
    this.#show({ paused });
    this.#embedding.abort();
    if (paused) return this.#inbox.pause();
    this.#embedding = new AbortController();
    this.#inbox.resume();
    this.#goOn();
  }

  async unlock(password: string): Promise<void> {
    await this.#inbox.unlock(password);
    this.#goOn();
  }

  async discard(which: "locked" | "all"): Promise<void> {
    await this.#inbox.discard(which);
    if (which === "all") await this.setPaused(false);
  }

  async dismiss(file?: string): Promise<void> {
    this.#inbox.dismiss(file);
  }

  async remove(name: string): Promise<void> {
    this.#inbox.dismiss(name);
    await this.#engine.remove(name).finally(() => this.#changed());
  }

  async view(name: string, highlights: Span[], part?: number): Promise<View> {
    return this.#engine.view(name, highlights, part);
  }

  draw(name: string, page: number, password?: string): Promise<Blob> {
    return this.#engine.draw(name, page, password);
  }

  original(name: string): Promise<Blob> {
    return this.#engine.collection.original(name);
  }

  async exportCollection(): Promise<Blob> {
    return new Response((await archives()).exportCollection(this.#engine.collection)).blob();
  }

  async importCollection(archive: Blob): Promise<Imported> {
    return (await archives()).importCollection(this.#engine.collection, archive).finally(() => this.#changed());
  }

  languages(): Promise<Languages> {
    return this.#engine.collection.languages();
  }

  /** It takes effect when the engine is next started. */
  setLanguages(languages: Languages): Promise<void> {
    return this.#engine.collection.setLanguages(languages);
  }

  async searchKeywords(query: string, scope: Scope): Promise<Hit[]> {
    return this.#engine.searchKeywords(query, undefined, scope);
  }

  async rank(question: string, scope: Scope, task: Task<Ranking>): Promise<Ranking> {
    if (this.#engine.collection.unembedded() <= WORTH_WAITING_FOR) await surviving(() => this.#engine.embed());
    return this.#urgent(() => this.#engine.rank(question, scope, task));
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
    const { parseKnownQuestions } = await import("../evaluate/questions.ts");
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
    return navigator.locks.request(`${this.#otherTabs.name}/tuning`, { ifAvailable: true }, async (lock) => {
      if (!lock) throw new GainfulError("usage", "Another tab is tuning this collection. Pause it there first.");
      return surviving(run).finally(() => {
        this.#models.trainer.stop();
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
    const { parseAdapter } = await import("../tune/exchange.ts");
    await this.#engine.collection.learned.adopt(await parseAdapter(file, await this.#engine.models.adapter("gain")));
    this.#changed();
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

  #goOn(): void {
    this.#catchUp();
    this.#inBackground(this.#inbox.run());
  }

  #inBackground(job: Promise<unknown>): void {
    job.catch((error: unknown) => hasCode(error, "aborted") || this.#show({ problem: messageOf(error) }));
  }

  #catchUp(): void {
    const secondsLeft = pace();
    const report = ({ done, total }: EmbedProgress) => {
      this.#show({ documents: this.#engine.list(), embeddingSeconds: secondsLeft(done, total) });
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
    const { signal } = this.#embedding;
    this.#inBackground(surviving(() => this.#engine.embed({ report, signal })));
    this.#inBackground(showTuning(this.#engine.collection));
  }

  #show(change: HostState): void {
    Object.assign(this.#state, change);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#report?.(this.#state);
    }, REPORT_INTERVAL);
  }
}
