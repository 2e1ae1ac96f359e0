import { Postings } from "./postings.ts";
import type { TermBags } from "./term-bags.ts";

const K1 = 1.2;
const B = 0.75;

/** A document's first slot, and the lengths of its passages. */
interface Slots {
  first: number;
  lengths: Uint32Array;
}

/** Numbers some documents' passages from 0. Every other slot gets -1. */
function arranged({ slots }: Postings, documents: Slots[]): { places: Int32Array; count: number } {
  const places = new Int32Array(slots).fill(-1);
  let count = 0;
  for (const { first, lengths } of documents) for (let i = 0; i < lengths.length; i++) places[first + i] = count++;
  return { places, count };
}

/** BM25 over some documents, as if there were no others. Later changes to the collection do not affect it. */
export class Bm25 {
  private readonly postings: Postings;
  private readonly places: Int32Array;
  /** What each passage's length adds to the denominator. */
  private readonly norms: Float32Array;

  constructor(postings: Postings, documents: Slots[]) {
    this.postings = postings;
    const { places, count } = arranged(postings, documents);
    const norms = new Float32Array(count);
    for (const { first, lengths } of documents) norms.set(lengths, places[first]);
    let total = 0;
    for (let i = 0; i < count; i++) total += norms[i]!;
    for (let i = 0; i < count; i++) norms[i] = K1 * (1 - B + (B * norms[i]! * count) / total);
    [this.places, this.norms] = [places, norms];
  }

  /** The inverse document frequency. */
  rarity(term: string): number {
    return this.rarityOf(this.postings.holding(term, this.places).places.length);
  }

  /** The score of every passage, document after document. A repeated term counts each time. */
  scores(query: string[]): Float32Array {
    const { norms } = this;
    const scores = new Float32Array(norms.length);
    for (const term of new Set(query)) {
      const { places, counts } = this.postings.holding(term, this.places);
      const weight = query.filter((other) => other === term).length * this.rarityOf(places.length) * (K1 + 1);
      for (let i = 0; i < places.length; i++) {
        scores[places[i]!]! += (weight * counts[i]!) / (counts[i]! + norms[places[i]!]!);
      }
    }
    return scores;
  }

  private rarityOf(holding: number): number {
    return Math.log(1 + (this.norms.length - holding + 0.5) / (holding + 0.5));
  }
}

/** A collection's keyword index. Adding or removing a document touches no other. */
export class KeywordIndex<Document> {
  private postings = new Postings();
  private readonly documents = new Map<Document, Slots>();
  private removedSlots = 0;

  add(document: Document, bags: TermBags): void {
    this.documents.set(document, { first: this.postings.add(bags), lengths: bags.lengths.slice() });
  }

  /** Its entries stay, unseen, until half of all are like them. */
  remove(document: Document): void {
    this.removedSlots += this.documents.get(document)!.lengths.length;
    this.documents.delete(document);
    if (2 * this.removedSlots <= this.postings.slots) return;
    const { places, count } = arranged(this.postings, [...this.documents.values()]);
    this.postings = this.postings.renumbered(places, count);
    for (const slots of this.documents.values()) slots.first = slots.lengths.length && places[slots.first]!;
    this.removedSlots = 0;
  }

  over(documents: Document[]): Bm25 {
    const slots = documents.map((document) => this.documents.get(document)!).filter(({ lengths }) => lengths.length);
    return new Bm25(this.postings, slots);
  }
}
