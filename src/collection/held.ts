import type { Passage } from "../core/documents.ts";
import type { Segment } from "../search/search-index.ts";
import { type PackedContent, passageCount, passageSpan } from "./packed.ts";
import { sliceText } from "./packed-text.ts";
import { type Details, type DocumentRecord, type PackedRecord, plainRecord, type VectorRecord } from "./records.ts";

/** A document in memory. It stays packed, and what is unpacked from it lasts only while something uses that. */
export class Held implements Segment {
  readonly details: Details;
  readonly content: PackedContent;
  readonly size: number;
  /** A step of NaN marks a passage that has no vector yet. Only the shelf changes these two. */
  vectors: VectorRecord[] = [];
  embedded = 0;
  private plain?: WeakRef<DocumentRecord>;
  private readonly unpacked = new Map<number, WeakRef<Passage>>();

  constructor({ details, content }: PackedRecord) {
    [this.details, this.content, this.size] = [details, content, passageCount(content)];
  }

  record(): DocumentRecord {
    const record = this.plain?.deref() ?? plainRecord(this);
    this.plain = new WeakRef(record);
    return record;
  }

  passageId(index: number): string {
    return this.content.ids?.[index] ?? `${this.details.id.slice(0, 10)}-${index + 1}`;
  }

  /** Two searches that find one passage give the same object. */
  passage(index: number): Passage {
    const known = this.unpacked.get(index)?.deref();
    if (known) return known;
    const { title, start, end, page } = passageSpan(this.content, index);
    const text = sliceText(this.content.text, start, end);
    const passage = {
      id: this.passageId(index),
      document: this.details.name,
      title,
      text,
      start,
      ...(page && { page }),
    };
    this.unpacked.set(index, new WeakRef(passage));
    return passage;
  }

  passages(): Passage[] {
    return Array.from({ length: this.size }, (_, i) => this.passage(i));
  }
}
