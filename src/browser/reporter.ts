import type { Collection } from "../collection/collection.ts";

export interface Listed {
  /** Sent only when it has changed. */
  documents?: { name: string; passages: number }[];
  unembedded?: number;
}

/** Downloads report thousands of times. The page hears of it at most once in this many milliseconds. */
const INTERVAL = 40;
/** A long list is sent less often, so that an import's time does not go on copying it. */
const DOCUMENTS_A_MILLISECOND = 10;

/** Tells the page of a session's state and of its documents. The first change after a quiet spell goes at once. */
export class Reporter<State extends object> {
  readonly state: State;
  private readonly send: (state: State & Listed) => unknown;
  /** Set once it is open. */
  collection?: Collection;
  private listedRevision?: number;
  private resting = false;
  private changed = false;

  constructor(state: State, send: (state: State & Listed) => unknown) {
    this.state = state;
    this.send = send;
  }

  show(change: Partial<State>): void {
    Object.assign(this.state, change);
    this.changed = true;
    if (!this.resting) this.rest(0);
  }

  private rest(ms: number): void {
    this.resting = true;
    setTimeout(() => {
      this.resting = false;
      if (this.changed) this.report();
    }, ms);
  }

  private report(): void {
    const { collection } = this;
    const isStale = collection?.revision !== this.listedRevision;
    const documents = isStale ? collection?.list().map(({ name, passages }) => ({ name, passages })) : undefined;
    [this.listedRevision, this.changed] = [collection?.revision, false];
    void this.send({ ...this.state, unembedded: collection?.unembedded(), ...(documents && { documents }) });
    this.rest(Math.max(INTERVAL, (documents?.length ?? 0) / DOCUMENTS_A_MILLISECOND));
  }
}
