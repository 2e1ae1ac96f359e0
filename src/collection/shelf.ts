import { GainfulError } from "../core/errors.ts";
import { type Bm25, KeywordIndex } from "../search/keywords.ts";
import { SearchIndex } from "../search/search-index.ts";
import { Held } from "./held.ts";
import type { PackedRecord, VectorRecord } from "./records.ts";

/** What a search may look at. */
export interface Scope {
  /** Names of the only documents to consider. */
  documents?: string[];
  /** Ids of the only passages to consider. */
  within?: string[];
}

const FIELDS = ["id", "name", "origin", "source"] as const;
const { compare } = new Intl.Collator();

const byName = (a: Held, b: Held) => compare(a.details.name, b.details.name);
const keysOf = ({ details }: Held) => FIELDS.flatMap((field) => (details[field] ? `${field} ${details[field]}` : []));

function vectorCount(batch: VectorRecord | undefined): number {
  let count = 0;
  for (const step of batch?.steps ?? []) if (!Number.isNaN(step)) count++;
  return count;
}

/** The documents in memory and their index. It knows nothing of the store. */
export class Shelf {
  /** Rises whenever a document comes or goes. */
  revision = 0;
  passages = 0;
  embedded = 0;
  /** Those with passages that lack vectors. */
  readonly unfinished = new Set<Held>();
  private readonly documents = new Set<Held>();
  /** A list for each key, because before format 4 a replacement that was cut short left both versions. */
  private readonly found = new Map<string, Held[]>();
  private readonly keywords = new KeywordIndex<Held>();
  private embedders = new Set<string>();
  private ordered: Held[] = [];
  private arrivals: Held[] = [];
  private whole?: { revision: number; keywords: Bm25 };

  get size(): number {
    return this.documents.size;
  }

  /** In name order, so that ties in a search do not depend on the order of adding. The list is never changed. */
  all(): Held[] {
    if (this.arrivals.length || this.ordered.length !== this.size) {
      this.ordered = [...this.ordered, ...this.arrivals.splice(0)].filter((held) => this.has(held)).sort(byName);
    }
    return this.ordered;
  }

  has(held: Held): boolean {
    return this.documents.has(held);
  }

  find(field: (typeof FIELDS)[number], value: string): Held | undefined {
    return this.found.get(`${field} ${value}`)?.[0];
  }

  named(name: string): Held {
    const held = this.find("name", name);
    if (!held) throw new GainfulError("not-found", `There is no document named "${name}".`);
    return held;
  }

  add(record: PackedRecord): Held {
    const held = new Held(record);
    this.documents.add(held);
    this.arrivals.push(held);
    for (const key of keysOf(held)) this.found.set(key, [...(this.found.get(key) ?? []), held]);
    this.keywords.add(held, record.bags);
    this.passages += held.size;
    this.count(held, 0);
    this.revision++;
    return held;
  }

  remove(held: Held): void {
    this.documents.delete(held);
    this.unfinished.delete(held);
    for (const key of keysOf(held)) {
      const others = this.found.get(key)!.filter((other) => other !== held);
      if (others.length) this.found.set(key, others);
      else this.found.delete(key);
    }
    this.keywords.remove(held);
    this.passages -= held.size;
    this.embedded -= held.embedded;
    this.revision++;
  }

  setVectors(held: Held, batch: number, vectors: VectorRecord): void {
    this.count(held, vectorCount(vectors) - vectorCount(held.vectors[batch]));
    held.vectors[batch] = vectors;
    this.embedders.add(vectors.embedder);
  }

  /** Drops the vectors of every document that has any from another embedder. */
  keepVectorsOf(fingerprint: string): void {
    if (this.embedders.values().every((embedder) => embedder === fingerprint)) return;
    for (const held of this.documents) {
      if (held.vectors.every(({ embedder }) => embedder === fingerprint)) continue;
      this.count(held, -held.embedded);
      held.vectors = [];
    }
    this.embedders = new Set([fingerprint]);
  }

  index({ documents, within }: Scope): SearchIndex {
    const only = within && new Set(within);
    if (documents) {
      const chosen = [...new Set(documents)].map((name) => this.named(name)).sort(byName);
      return new SearchIndex(chosen, this.keywords.over(chosen), only);
    }
    const { revision } = this;
    if (this.whole?.revision !== revision) this.whole = { revision, keywords: this.keywords.over(this.all()) };
    return new SearchIndex(this.all(), this.whole.keywords, only);
  }

  private count(held: Held, newlyEmbedded: number): void {
    held.embedded += newlyEmbedded;
    this.embedded += newlyEmbedded;
    if (held.embedded < held.size) this.unfinished.add(held);
    else this.unfinished.delete(held);
  }
}
