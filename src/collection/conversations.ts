import { type Answer, declined } from "../answer/reply.ts";
import { contentHash } from "../core/hash.ts";
import type { Store } from "../core/storage.ts";

export interface Turn {
  /** As it was typed. The answer has it as it was searched for. */
  asked: string;
  answer: Answer;
  /** Whether the answer was deleted with a document that it quoted. */
  erased?: boolean;
}

export interface Conversation {
  name: string;
  /** When it last changed, in milliseconds since 1970. */
  time: number;
  turns: Turn[];
  /** The documents that it quotes. */
  documents: string[];
}

function documentsIn({ answer: { passages, context, nearest = [], rivals = [] } }: Turn): string[] {
  return [...passages, ...context, ...nearest, ...rivals].map(({ document }) => document);
}

const erased = ({ asked }: Turn): Turn => ({ asked, answer: { ...declined(asked), ms: 0 }, erased: true });

/** A collection's saved conversations, by name. */
export class Conversations {
  private readonly store: Store;
  private readonly holds: (documents: string[]) => Promise<boolean>;

  constructor(store: Store, holds: (documents: string[]) => Promise<boolean>) {
    this.store = store;
    this.holds = holds;
  }

  /** The latest first. */
  async list(): Promise<Conversation[]> {
    return [...(await this.store.all<Conversation>("conversations")).values()].sort((a, b) => b.time - a.time);
  }

  async get(name: string): Promise<Conversation | undefined> {
    return this.store.get("conversations", await contentHash(name));
  }

  /** Adds a turn. With `replacing`, it takes the place of the last, if that is the same question. */
  record(name: string, turn: Turn, replacing = false): Promise<Conversation> {
    return this.inTurn(async () => {
      const turns = (await this.get(name))?.turns ?? [];
      if (replacing && turns.at(-1)?.asked === turn.asked) turns.pop();
      turns.push((await this.holds(documentsIn(turn))) ? turn : erased(turn));
      return this.save({ name, time: Date.now(), turns });
    });
  }

  delete(name: string): Promise<void> {
    return this.inTurn(async () => this.store.delete("conversations", await contentHash(name)));
  }

  /** Erases the answers that quote a document which is no longer held. Their questions stay. */
  forget(document: string): Promise<void> {
    return this.inTurn(async () => {
      for (const key of await this.store.naming("conversations", document)) {
        const one = await this.store.get<Conversation>("conversations", key);
        const kept = (turn: Turn) => (documentsIn(turn).includes(document) ? erased(turn) : turn);
        if (one) await this.save({ ...one, turns: one.turns.map(kept) });
      }
    });
  }

  private inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
    return this.store.exclusively("conversations", job);
  }

  private async save({ name, time, turns }: Omit<Conversation, "documents">): Promise<Conversation> {
    const saved = { name, time, turns, documents: [...new Set(turns.flatMap(documentsIn))] };
    await this.store.put("conversations", await contentHash(name), saved);
    return saved;
  }
}
