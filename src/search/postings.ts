import { BUCKETS, bucketOf, hashOf, type TermBags } from "./term-bags.ts";

/** The numbers in a block. An entry takes two: a term's hash, and a slot in 24 bits above a count in 8. */
const BLOCK = 1024;

/**
 * Which passages hold each term, over a whole collection. A passage is known by its slot. Entries are only ever
 * appended, unsorted, to their term's bucket, so adding costs what is added, and a look-up reads one bucket.
 */
export class Postings {
  /** How many slots have been given out. */
  slots = 0;
  private readonly blocks: Uint32Array[][] = Array.from({ length: BUCKETS }, () => []);
  /** How much of each bucket's last block is used. */
  private readonly filled = new Uint16Array(BUCKETS).fill(BLOCK);

  /** Gives a document's passages consecutive slots, and returns the first. */
  add({ buckets, hashes, counts, ends }: TermBags): number {
    const first = this.slots;
    for (let passage = 0, entry = 0; passage < ends.length; passage++, this.slots++) {
      for (; entry < ends[passage]!; entry++) this.append(buckets[entry]!, hashes[entry]!, this.slots, counts[entry]!);
    }
    return first;
  }

  /** The passages that hold a term, by their `places`, and its counts in them. A slot whose place is -1 is left out. */
  holding(term: string, places: Int32Array): { places: number[]; counts: number[] } {
    const [bucket, hash] = [bucketOf(term), hashOf(term)];
    const found = { places: [] as number[], counts: [] as number[] };
    for (const block of this.used(bucket)) {
      for (let i = 0; i < block.length; i += 2) {
        if (block[i] !== hash) continue;
        const place = places[block[i + 1]! >>> 8] ?? -1;
        if (place < 0) continue;
        found.places.push(place);
        found.counts.push(block[i + 1]! & 255);
      }
    }
    return found;
  }

  /** A copy with `slots` slots, in which each passage's is its place. */
  renumbered(places: Int32Array, slots: number): Postings {
    const copy = new Postings();
    copy.slots = slots;
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      for (const block of this.used(bucket)) {
        for (let i = 0; i < block.length; i += 2) {
          const place = places[block[i + 1]! >>> 8]!;
          if (place >= 0) copy.append(bucket, block[i]!, place, block[i + 1]! & 255);
        }
      }
    }
    return copy;
  }

  private used(bucket: number): Uint32Array[] {
    const blocks = this.blocks[bucket]!;
    return blocks.map((block, i) => (i < blocks.length - 1 ? block : block.subarray(0, this.filled[bucket])));
  }

  private append(bucket: number, hash: number, slot: number, count: number): void {
    const blocks = this.blocks[bucket]!;
    const at = this.filled[bucket]! % BLOCK;
    if (!at) blocks.push(new Uint32Array(BLOCK));
    const block = blocks[blocks.length - 1]!;
    block[at] = hash;
    block[at + 1] = (slot << 8) | count;
    this.filled[bucket] = at + 2;
  }
}
