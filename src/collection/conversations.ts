import { type Answer, declined } from "../answer/reply.ts";
import { contentHash } from "../core/hash.ts";
import type { Store } from "../core/storage.ts";
import { createQueue } from "../core/task.ts";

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

/** A collection's saved conversations, by name. */
export class Conversations {
  private readonly inTurn = createQueue();

  constructor(
    private readonly store: Store,
    private readonly holds: (document: string) => boolean,
  ) {}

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
      return this.save({ name, time: Date.now(), turns: [...turns, turn] });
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
        if (one) await this.save(one);
      }
    });
  }

  private async save({ name, time, turns: all }: Omit<Conversation, "documents">): Promise<Conversation> {
    const turns = all.map((turn) =>
      documentsIn(turn).every(this.holds)
        ? turn
        : { asked: turn.asked, answer: { ...declined(turn.asked), ms: 0 }, erased: true },
    );
    const saved = { name, time, turns, documents: [...new Set(turns.flatMap(documentsIn))] };
    await this.store.put("conversations", await contentHash(name), saved);
    return saved;
  }
}
