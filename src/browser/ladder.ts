import { GainfulError, hasCode, messageOf } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { ModelProgress } from "../models/prepare.ts";

/** What a rung is given while it loads. */
export interface Climb {
  report(progress: ModelProgress): void;
  /** Registers something to stop when the rung is left. */
  own<Resource extends { stop(): void }>(resource: Resource): Resource;
  /** Wraps a call into the back end, so that its failure leaves the rung. */
  guard<Result>(call: Promise<Result>): Promise<Result>;
}

/** One way to run a model. */
export interface Rung<Loaded> {
  name: string;
  device: "GPU" | "CPU";
  missingBytes(): Promise<number>;
  load(climb: Climb): Promise<Loaded>;
}

export type LadderState = { name: string; device: "GPU" | "CPU"; notices: string[] } & Phase;
type Phase =
  | { phase: "consent"; bytes: number }
  | { phase: "loading"; progress?: ModelProgress }
  | { phase: "ready" }
  | { phase: "failed"; error: string };

function sentence(error: unknown): string {
  return messageOf(error)
    .slice(0, 400)
    .replace(/[.\s]*$/, ".");
}

/**
 * Back ends in order of preference. When one fails, at load or later, the next takes over and a notice says so.
 * Nothing is downloaded, and nothing that failed is tried again, until `proceed` is called.
 */
export class Ladder<Loaded> {
  private readonly rungs: Rung<Loaded>[];
  private readonly onState: (state: LadderState) => void;
  /** With nobody to ask, downloads start at once, and a failure with no rung left rejects until the next `get`. */
  private readonly attended;
  private index = 0;
  private current?: Promise<Loaded>;
  private resume?: () => void;
  private readonly notices: string[] = [];

  constructor(rungs: Rung<Loaded>[], onState: (state: LadderState) => void, attended = true) {
    this.rungs = rungs;
    this.onState = onState;
    this.attended = attended;
  }

  /** Waits for as long as it takes, so that a question outlives a download or a failure. */
  get(): Promise<Loaded> {
    this.current ??= this.climb();
    return this.current;
  }

  proceed(): void {
    this.resume?.();
  }

  private show(phase: Phase): void {
    const { name, device } = at(this.rungs, this.index);
    this.onState({ name, device, notices: [...this.notices], ...phase });
  }

  private pause(phase: Phase): Promise<void> {
    return new Promise((resolve) => {
      this.resume = resolve;
      this.show(phase);
    });
  }

  private async climb(retrying = false): Promise<Loaded> {
    const rung = at(this.rungs, this.index);
    const owned: { stop(): void }[] = [];
    let ready = false;
    let next: Promise<Loaded> | undefined;
    const leave = (error: unknown) => {
      next ??= this.recover(error, retrying);
      this.current = next;
      next.catch(() => (this.current = undefined));
      for (const resource of owned.splice(0)) resource.stop();
      return next;
    };
    try {
      const bytes = await rung.missingBytes();
      if (bytes && !retrying && this.attended) await this.pause({ phase: "consent", bytes });
      this.show({ phase: "loading" });
      const loaded = await rung.load({
        report: (progress) => this.show({ phase: "loading", progress }),
        own(resource) {
          owned.push(resource);
          return resource;
        },
        guard: (call) =>
          call.catch((error: unknown) => {
            if (!ready) throw error;
            if (!next) void leave(error);
            throw new GainfulError("retry", messageOf(error), error);
          }),
      });
      ready = true;
      this.show({ phase: "ready" });
      return loaded;
    } catch (error) {
      return leave(error);
    }
  }

  private async recover(error: unknown, retried: boolean): Promise<Loaded> {
    const [failed, lower] = [at(this.rungs, this.index), this.rungs[this.index + 1]];
    // The network or the disk may be at fault, so those get a second try before a smaller model does.
    if (!lower || (!retried && (hasCode(error, "download") || hasCode(error, "storage")))) {
      if (!this.attended) throw error;
      await this.pause({ phase: "failed", error: sentence(error) });
      return this.climb(true);
    }
    this.index++;
    const change = `Now using ${lower.name} on the ${lower.device}.`;
    this.notices.push(`${failed.name} failed on the ${failed.device}: ${sentence(error)} ${change}`);
    return this.climb();
  }
}

/** Runs a job again whenever a back end fails under it. Its models then come from the next rung. */
export async function surviving<Result>(job: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await job();
    } catch (error) {
      if (!hasCode(error, "retry")) throw error;
    }
  }
}
