import { type AlignProgress, type AlignRun, alignProgress } from "../align/run.ts";
import { Collection, type EmbedProgress } from "../collection/collection.ts";
import { hasCode, messageOf } from "../core/errors.ts";
import type { Languages } from "../core/models.ts";
import { pace } from "../core/pace.ts";
import { coalesced, createQueue, type Task } from "../core/task.ts";
import { Engine } from "../engine/engine.ts";
import { type Ending, openIdbStore } from "../storage/idb-store.ts";
import { progressOf, type Run, type TuneProgress } from "../tune/tune.ts";
import { Inbox, type InboxState } from "./inbox.ts";
import { surviving } from "./ladder.ts";
import { browserModels, type LadderStates } from "./model-ladders.ts";
import { browserReaders } from "./readers.ts";
import { type Listed, Reporter } from "./reporter.ts";
import type { Settings } from "./settings.ts";

export interface HostState extends LadderStates, Listed {
  languages?: Languages;
  inbox?: InboxState;
  paused?: boolean;
  embeddingSeconds?: number;
  /** Whether the browser had no such collection. */
  created?: boolean;
  /** Why the collection can no longer be used. */
  ended?: { ending: Ending; message: string };
  /** What was found cut short, and what has been done about it. */
  notices?: string[];
  tuning?: { tuned: boolean; answers: number; paused?: TuneProgress };
  /** `id` is the generator that the adapter was trained for. */
  aligning?: { adapter?: { id: string; on: boolean }; paused?: AlignProgress };
  /** Why work in the background stopped, if it did. */
  problem?: string;
}

const QUICK_FILE_MS = 200;

/** An open collection in a page: models load in the background, and long jobs give way to questions. */
export class Session {
  engine!: Engine;
  models!: ReturnType<typeof browserModels>;
  inbox!: Inbox;
  /** Jobs that took turns token by token would keep evicting each other from the generator's cache. */
  readonly generating = createQueue();
  private otherTabs!: BroadcastChannel;
  private reporter!: Reporter<HostState>;
  private storedAt = -Infinity;
  private embedding = new AbortController();
  private readonly jobs = new Set<Promise<unknown>>();

  watch(task: Task<HostState>): void {
    this.reporter = new Reporter<HostState>({}, (state) => task.report?.(state));
  }

  async start(settings: Settings): Promise<void> {
    const name = `gainful-collection/${settings.collection}`;
    const store = await openIdbStore(settings.collection, {
      created: () => this.show({ created: true }),
      ended: (ending, { message }) => this.show({ ended: { ending, message } }),
    });
    const collection = new Collection(store, (notice) => this.notify(notice));
    const languages = await collection.languages();
    this.models = browserModels(settings, languages, (ladders) => this.show(ladders));
    const { models } = this.models;
    this.engine = new Engine(collection, models, browserReaders());
    this.inbox = new Inbox(this.engine, name, {
      show: (inbox) => this.show({ inbox }),
      stored: () => this.stored(),
    });
    await collection.refresh();
    this.reporter.collection = collection;
    this.otherTabs = new BroadcastChannel(name);
    this.otherTabs.onmessage = coalesced(() => this.inBackground(collection.refresh().then(() => this.catchUp())));
    const cut = await this.inbox.findCut();
    if (cut) this.notify(cut.notice);
    if (cut?.twice) this.setPaused(true);
    this.show({ languages });
    this.goOn();
    this.inBackground(Promise.all([models.embedder(), models.extractor(), models.generator()]));
  }

  /** Reads and embeds whatever waits. */
  goOn(): void {
    this.catchUp();
    this.inBackground(this.inbox.run());
  }

  setPaused(paused: boolean): void {
    this.show({ paused });
    this.embedding.abort();
    if (paused) this.inbox.pause();
    else {
      this.embedding = new AbortController();
      this.inbox.resume();
      this.goOn();
    }
  }

  urgent<Result>(job: () => Promise<Result>): Promise<Result> {
    const running = surviving(job).finally(() => this.jobs.delete(running));
    this.jobs.add(running);
    return running;
  }

  /** Waits for the questions being asked. One that is only waiting for its generator leaves the processor free. */
  async givingWay(): Promise<void> {
    while (this.jobs.size && this.reporter.state.generator?.phase === "ready") await Promise.allSettled(this.jobs);
  }

  /** Tells this page and other tabs of a change to the collection, once it has ended in any way. */
  changing<Result>(change: Promise<Result>): Promise<Result> {
    return change.finally(() => this.changed());
  }

  dismissNotices(): void {
    this.show({ notices: [] });
  }

  private notify(notice: string): void {
    this.show({ notices: [...new Set([...(this.reporter.state.notices ?? []), notice])] });
  }

  private changed(): void {
    this.otherTabs.postMessage("changed");
    this.catchUp();
  }

  private stored(): void {
    this.storedAt = performance.now();
    this.otherTabs.postMessage("changed");
    this.show({ problem: undefined });
    this.inBackground(this.embed());
  }

  /** Files that are quick to read go before embedding, which makes all of a large folder searchable sooner. */
  private async afterQuickFiles(): Promise<void> {
    while (performance.now() - this.storedAt < QUICK_FILE_MS) await new Promise((go) => setTimeout(go, QUICK_FILE_MS));
  }

  private inBackground(job: Promise<unknown>): Promise<unknown> {
    return job.catch((error: unknown) => hasCode(error, "aborted") || this.show({ problem: messageOf(error) }));
  }

  private catchUp(): void {
    this.show({ problem: undefined });
    this.inBackground(this.embed());
    this.inBackground(this.showLearned());
  }

  private readonly embed = coalesced(() => {
    const secondsLeft = pace();
    const report = ({ done, total }: EmbedProgress) => {
      this.show({ embeddingSeconds: secondsLeft(done, total) });
      return this.afterQuickFiles().then(() => this.givingWay());
    };
    return surviving(() => this.engine.embed({ report, signal: this.embedding.signal }));
  });

  private readonly showLearned = coalesced(async () => {
    const { learned } = this.engine.collection;
    const [selector, answers, run] = await Promise.all([
      learned.selector(),
      learned.answerCount(),
      learned.run<Run>("tuning"),
    ]);
    this.show({ tuning: { tuned: !!selector, answers, paused: run && progressOf(run) } });
    const [aligned, paused] = await Promise.all([learned.aligned(), learned.run<AlignRun>("aligning")]);
    const adapter = aligned && { id: aligned.base.id, on: aligned.on };
    this.show({ aligning: { adapter, paused: paused && alignProgress(paused) } });
  });

  private show(change: HostState): void {
    this.reporter.show(change);
  }
}
