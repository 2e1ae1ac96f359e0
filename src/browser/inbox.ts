import { type Added, failure, SCANS } from "../collection/importing.ts";
import { sum } from "../core/numbers.ts";
import { pace, stagedPace } from "../core/pace.ts";
import type { InputFile, ReadProgress } from "../core/reading.ts";
import { checkFile } from "../documents/formats.ts";
import type { Engine } from "../engine/engine.ts";
import { readingGroups } from "./reading-groups.ts";

export interface InboxState {
  waiting: number;
  reading?: { file: string } & Partial<ReadProgress>;
  secondsLeft?: number;
  /** Files that wait for a password. */
  locked: string[];
  /** The outcomes of files that were not simply added. */
  notes: Added[];
}

/** A row of the `imports` table. */
interface Waiting extends Omit<InputFile, "password"> {
  /** Those of its files that need a password. */
  locked?: string[];
}

const PREFIX = "file-";
/** The key of the file that was being read when the tab last closed, and how many times in a row that has been so. */
const CUTS = "cuts";

/** Files are stored as they are dropped and read in turn, so that a closed tab goes on where it stopped. */
export class Inbox {
  private readonly engine: Engine;
  /** The name of a lock, so that one tab at a time reads a collection's files. */
  private readonly lock: string;
  private readonly listener: { show(state: InboxState): void; stored(): void };
  private state: InboxState = { waiting: 0, locked: [], notes: [] };
  private stopping = new AbortController();
  private running: Promise<void> = Promise.resolve();
  private password?: string;
  private serial = 0;

  constructor(engine: Engine, lock: string, listener: { show(state: InboxState): void; stored(): void }) {
    this.engine = engine;
    this.lock = lock;
    this.listener = listener;
  }

  async take(files: InputFile[]): Promise<void> {
    const keep = async (file: InputFile) => {
      const key = `${PREFIX}${Date.now()}-${String(this.serial++).padStart(7, "0")}-${crypto.randomUUID()}`;
      checkFile(file.name, file.content.size);
      await this.store.put("imports", key, file);
      this.show({ waiting: this.state.waiting + 1 });
    };
    await Promise.all(files.map((file) => keep(file).catch((error: unknown) => this.note(failure(file.name, error)))));
  }

  /** Whether a tab closed in the middle of an import. If it did so twice on one file, that file may be the cause. */
  async findCut(): Promise<{ notice: string; twice: boolean } | undefined> {
    const find = async () => {
      const [next] = (await this.list()).filter(({ locked }) => !locked?.length);
      if (!next) return undefined;
      const last = await this.store.get<{ key: string; times: number }>("imports", CUTS);
      const times = 1 + (last?.key === next.key ? last.times : 0);
      await this.store.put("imports", CUTS, { key: next.key, times }).catch(() => {});
      const notice =
        times > 1
          ? `The tab closed again before ${next.name} had been read, so the import is paused. If the tab crashed, split that file.`
          : "An import was cut short, and goes on. If a file is missing afterwards, add them all again: those that are here are skipped.";
      return { notice, twice: times > 1 };
    };
    return navigator.locks.request(this.lock, { ifAvailable: true }, (lock) => (lock ? find() : undefined));
  }

  /** Reads whatever waits. While paused, it only counts. */
  run(): Promise<void> {
    const { signal } = this.stopping;
    const work = async () => {
      await this.list();
      await navigator.locks.request(this.lock, { signal }, () => this.readAll(signal));
    };
    const started = this.running.then(work).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    this.running = started.catch(() => {}).then(() => this.show({ reading: undefined, secondsLeft: undefined }));
    return started;
  }

  pause(): void {
    this.stopping.abort();
  }

  resume(): void {
    if (this.stopping.signal.aborted) this.stopping = new AbortController();
  }

  /** Has every locked file tried again. The password is kept in memory only. */
  async unlock(password: string): Promise<void> {
    this.password = password;
    for (const { key, locked, ...file } of await this.list()) {
      if (locked) await this.store.put("imports", key, { ...file, locked: [] });
    }
  }

  /** Drops the files that wait for a password, or all with what has been read of them. */
  async discard(which: "locked" | "all"): Promise<void> {
    if (which === "all") this.pause();
    await this.running;
    const files = (await this.list()).filter((file) => which === "all" || file.locked?.length);
    const scans = which === "all" ? await this.store.keys("imports", SCANS) : [];
    for (const key of [...files.map((file) => file.key), ...scans]) await this.store.delete("imports", key);
    await this.list();
  }

  dismiss(file?: string): void {
    this.show({ notes: this.state.notes.filter((note) => file !== undefined && note.file !== file) });
  }

  private get store() {
    return this.engine.collection.store;
  }

  private async list(): Promise<(Waiting & { key: string })[]> {
    const files = Array.from(await this.store.all<Waiting>("imports", PREFIX), ([key, file]) => ({ ...file, key }));
    const waiting = files.filter(({ locked }) => !locked?.length).length;
    this.show({ waiting, locked: files.flatMap(({ locked = [] }) => locked) });
    return files;
  }

  private async readAll(signal: AbortSignal): Promise<void> {
    const files = (await this.list()).filter(({ locked }) => !locked?.length);
    const [total, secondsLeft] = [sum(files.map(({ content }) => content.size)), pace()];
    let done = 0;
    const finish = async ({ key, ...file }: (typeof files)[number]) => {
      const before = secondsLeft(done, total);
      this.show({ reading: { file: file.name }, secondsLeft: before });
      const later = (before ?? 0) * (1 - file.content.size / (total - done));
      const locked = await this.read(file, later, signal);
      if (locked.length) await this.store.put("imports", key, { ...file, locked });
      else await this.store.delete("imports", key);
      done += file.content.size;
      this.show({ waiting: this.state.waiting - 1, locked: [...this.state.locked, ...locked] });
    };
    for (const group of readingGroups(files)) await Promise.all(group.map(finish));
  }

  /** Returns the names that need a password. `later` is the seconds that the files after it should take. */
  private async read({ locked: retried, ...file }: Waiting, later: number, signal: AbortSignal): Promise<string[]> {
    const locked: string[] = [];
    const secondsLeft = stagedPace();
    const onPages = (reading: ReadProgress & { file: string }) => {
      const own = secondsLeft(`${reading.stage} ${reading.file}`, reading.done, reading.total);
      this.show({ reading, secondsLeft: own === undefined ? this.state.secondsLeft : own + later });
    };
    const report = (added: Added) => {
      if (retried) this.dismiss(added.file);
      if (added.locked) locked.push(added.file);
      if (added.locked ? retried : !(retried && added.status === "unchanged")) this.note(added);
      this.listener.stored();
    };
    await this.engine.add([{ ...file, password: this.password }], { signal, report, onPages });
    return locked;
  }

  private note(added: Added): void {
    if (added.status !== "added" || added.given || added.warnings) this.show({ notes: [...this.state.notes, added] });
  }

  private show(change: Partial<InboxState>): void {
    this.state = { ...this.state, ...change };
    this.listener.show(this.state);
  }
}
