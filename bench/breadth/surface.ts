import type { Fixture } from "../scale/fixture.ts";

/** What every surface is asked to do with a collection. */
export interface Errand {
  fixture: Fixture;
  /** The first only warms the models up. */
  questions: { warmUp: string; short: string; long: string; grid: string[] };
  /** Three of the collection's documents, for the grid. The first is also viewed and summarised. */
  documents: string[];
  /** Some passages' own words, to be checked against them. */
  checked: { text: string; passages: string[] };
  /** An empty folder. */
  scratch: string;
}

/** Takes a feature's name and a job, and prints the job's time. */
export type Time = (feature: string, job: () => unknown) => Promise<void>;

export interface Surface {
  /** Milliseconds to read one file. `more` may time other things about it. */
  read(path: string, more: Time): Promise<number>;
  features(errand: Errand, time: Time): Promise<void>;
}

export type WithSurface = (use: (surface: Surface) => Promise<void>) => Promise<void>;
