import { at, ranked } from "../core/lists.ts";
import type { Read } from "../core/models.ts";
import { sharedPrefix } from "./prefix.ts";
import type { Space } from "./session.ts";

const GROWTH_TOKENS = 256;
const ORDINARY: Space = { take: (length) => new Float32Array(length), giveBack() {} };

interface Branch {
  tokens: number[];
  /** Where the cache keeps each token. Branches with a common start have those slots in common. */
  slots: number[];
}

/** A token that has a slot and has yet to be computed. */
export interface Pending {
  token: number;
  position: number;
  /** Its branch's slots. It attends to those up to its position. */
  slots: number[];
  /** The read that wants its logits, if one does. */
  wantedBy?: number;
}

function longest(lists: number[][]): number[] {
  return ranked(lists, ({ length }) => length)[0] ?? [];
}

/** A decoder's keys and values for several sequences at once, with each shared start held once. */
export class BranchCache {
  private readonly slotSizes: number[];
  private readonly space;
  private branches: Branch[] = [];
  private readonly layers: Float32Array[];
  /** How many slots have been computed. */
  length = 0;

  /** `slotSizes` has the number of values that one token has in each layer. */
  constructor(slotSizes: number[], space = ORDINARY) {
    this.slotSizes = slotSizes;
    this.space = space;
    this.layers = slotSizes.map(() => space.take(0));
  }

  /** The slots that a read can go on from. Logits are not kept, so wanted tokens do not count. */
  shared({ tokens, count }: Read): number[] {
    const limit = tokens.length - count;
    return longest(this.branches.map((branch) => branch.slots.slice(0, sharedPrefix(branch.tokens, tokens, limit))));
  }

  /** Drops what the reads do not share, and returns what they still need, in the order of its slots. */
  plan(reads: Read[]): Pending[] {
    const starts = reads.map((read) => this.shared(read));
    const moved = this.keepOnly([...new Set(starts.flat())].sort((a, b) => a - b));
    const pending: Pending[] = [];
    this.branches = [];
    for (const [i, read] of reads.entries()) {
      const kept = at(starts, i).map((slot) => moved.get(slot)!);
      const slots = longest([kept, this.shared(read)]);
      for (let position = slots.length; position < read.tokens.length; position++) {
        slots.push(this.length + pending.length);
        const wantedBy = position >= read.tokens.length - read.count ? i : undefined;
        pending.push({ token: at(read.tokens, position), position, slots, wantedBy });
      }
      this.branches.push({ tokens: [...read.tokens], slots });
    }
    return pending;
  }

  past(layer: number): Float32Array {
    return at(this.layers, layer).subarray(0, this.length * at(this.slotSizes, layer));
  }

  /** A layer's values for so many of the last tokens of a read that has been computed. */
  lastOf(read: number, count: number, layer: number): Float32Array[] {
    const [{ slots }, size] = [at(this.branches, read), at(this.slotSizes, layer)];
    return slots
      .slice(slots.length - count)
      .map((slot) => at(this.layers, layer).slice(slot * size, (slot + 1) * size));
  }

  /** Fills the next slots of every layer. */
  append(present: Float32Array[]): void {
    for (const [layer, values] of present.entries()) {
      const past = this.past(layer);
      if (at(this.layers, layer).length < past.length + values.length) {
        this.layers[layer] = this.space.take(past.length + values.length + GROWTH_TOKENS * at(this.slotSizes, layer));
        at(this.layers, layer).set(past);
        this.space.giveBack(past);
      }
      at(this.layers, layer).set(values, past.length);
    }
    this.length += at(present, 0).length / at(this.slotSizes, 0);
  }

  /** For when a pass has failed and left planned slots empty, or the weights have changed. */
  clear(): void {
    this.branches = [];
  }

  private keepOnly(slots: number[]): Map<number, number> {
    for (const [place, slot] of slots.entries()) {
      if (place === slot) continue;
      for (const [layer, size] of this.slotSizes.entries())
        this.layers[layer]!.copyWithin(place * size, slot * size, (slot + 1) * size);
    }
    this.length = slots.length;
    return new Map(slots.map((slot, place) => [slot, place]));
  }
}
