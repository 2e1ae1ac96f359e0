import type { InputFile, Reading } from "../core/reading.ts";
import type { Store } from "../core/storage.ts";
import { carriedOver } from "./embeddings.ts";
import type { Held } from "./held.ts";
import { BATCH_PASSAGES, documentId, type PackedRecord, packRecord, type VectorRecord, vectorKey } from "./records.ts";
import type { Shelf } from "./shelf.ts";
import { place, type Status } from "./versions.ts";

export interface Stored {
  name: string;
  status: Status;
  /** The file that it replaced by its name and wording alone, so that the user can have it back. */
  earlier?: Blob;
}

/** Writes and deletes a document's records, in an order that loses nothing if it is cut short. One call at a time. */
export class Filing {
  constructor(
    private readonly store: Store,
    private readonly shelf: Shelf,
    /** Deletes what was computed from a document, which has been replaced or is gone for good. */
    private readonly forget: (name: string, forGood: boolean) => Promise<void>,
  ) {}

  async original({ details }: Held): Promise<Blob | undefined> {
    const bytes = await this.store.get<Uint8Array<ArrayBuffer>>("originals", details.id);
    return bytes && new Blob([bytes]);
  }

  async put(file: InputFile, reading: Reading, source: string): Promise<Stored> {
    const id = this.shelf.find("source", source)?.details.id ?? (await documentId(reading));
    const { status, name, twin, outdated } = place(this.shelf, file, { id, text: reading.text });
    if (twin && outdated) await this.delete(outdated);
    // The same text from other bytes is stored again, so that the original is the latest file.
    if (status === "duplicate" || twin?.details.source === source) return { name, status };

    const earlier = status === "replaced" && !file.origin ? await this.original(outdated!) : undefined;
    const record = packRecord({ ...reading, id, name, source, origin: file.origin ?? twin?.details.origin });
    await this.write(file, record, !twin);
    if (twin) this.shelf.remove(twin);
    else if (outdated) await this.delete(outdated);
    const [held, before] = [this.shelf.add(record), twin ?? outdated];
    const carried = before ? carriedOver(before, held) : [];
    for (const [batch, vectors] of carried.entries()) this.shelf.setVectors(held, batch, vectors);
    for (const [batch, vectors] of carried.entries()) await this.store.put("vectors", vectorKey(id, batch), vectors);
    return { name, status, ...(earlier && { earlier }) };
  }

  async saveVectors({ held, batch, vectors }: { held: Held; batch: number; vectors: VectorRecord }): Promise<void> {
    if (!this.shelf.has(held)) return;
    await this.store.put("vectors", vectorKey(held.details.id, batch), vectors);
    this.shelf.setVectors(held, batch, vectors);
  }

  /** The document's own record goes last. If this is cut short, it is still listed and can be removed again. */
  async delete(held: Held, forGood = false): Promise<void> {
    const { id, name } = held.details;
    this.shelf.remove(held);
    await this.forget(name, forGood);
    const batches = Array.from({ length: Math.ceil(held.size / BATCH_PASSAGES) }, (_, i) => vectorKey(id, i));
    await Promise.all(batches.map((key) => this.store.delete("vectors", key)));
    await this.store.delete("originals", id);
    await this.store.delete("documents", id);
  }

  private async write({ content }: InputFile, record: PackedRecord, isNew: boolean): Promise<void> {
    const { id } = record.details;
    await this.store.put("originals", id, new Uint8Array(await content.arrayBuffer()));
    await this.store.put("documents", id, record).catch(async (error: unknown) => {
      if (isNew) await this.store.delete("originals", id);
      throw error;
    });
  }
}
