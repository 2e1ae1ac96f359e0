import { hasCode } from "../core/errors.ts";
import type { InputFile, Reading } from "../core/reading.ts";
import type { Change, Store } from "../core/storage.ts";
import { carriedOver } from "./embeddings.ts";
import { Held } from "./held.ts";
import type { Ledger } from "./ledger.ts";
import { BATCH_PASSAGES, documentId, packRecord, type VectorRecord, vectorKey } from "./records.ts";
import type { Shelf } from "./shelf.ts";
import { place, type Status } from "./versions.ts";

export interface Stored {
  name: string;
  status: Status;
  /** The file that it replaced by its name and wording alone, so that the user can have it back. */
  earlier?: Blob;
}

function deletionsOf({ size, details: { id } }: Held): Change[] {
  const batches = Array.from({ length: Math.ceil(size / BATCH_PASSAGES) }, (_, i) => vectorKey(id, i));
  return [...batches.map((key): Change => ["vectors", key]), ["originals", id], ["documents", id]];
}

/** Writes and deletes a document's records, all or none. One call at a time, across tabs and processes. */
export class Filing {
  private readonly store: Store;
  private readonly shelf: Shelf;
  private readonly ledger: Ledger;
  /** Deletes what was computed from a document, which has been replaced or is gone for good. */
  private readonly forget: (name: string, forGood: boolean) => Promise<void>;

  constructor(store: Store, shelf: Shelf, ledger: Ledger, forget: (name: string, forGood: boolean) => Promise<void>) {
    this.store = store;
    this.shelf = shelf;
    this.ledger = ledger;
    this.forget = forget;
  }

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
    const [before, replaced] = [twin ?? outdated, twin ? undefined : outdated];
    const carried = before ? carriedOver(before, new Held(record)) : [];
    await this.ledger.enter(
      [
        ["originals", id, new Uint8Array(await file.content.arrayBuffer())],
        ["documents", id, record],
        ...carried.map((vectors, batch): Change => ["vectors", vectorKey(id, batch), vectors]),
        ...(replaced ? deletionsOf(replaced) : []),
      ],
      replaced && { forgetting: name, forGood: false },
    );
    if (before) this.shelf.remove(before);
    const held = this.shelf.add(record);
    for (const [batch, vectors] of carried.entries()) this.shelf.setVectors(held, batch, vectors);
    if (replaced) await this.finishForgetting(name, false);
    return { name, status, ...(earlier && { earlier }) };
  }

  async saveVectors(batches: { held: Held; batch: number; vectors: VectorRecord }[]): Promise<void> {
    const due = batches.filter(({ held }) => this.shelf.has(held));
    await this.store.commit(
      due.map(({ held, batch, vectors }) => ["vectors", vectorKey(held.details.id, batch), vectors]),
    );
    for (const { held, batch, vectors } of due) this.shelf.setVectors(held, batch, vectors);
  }

  /** The document goes before what was computed from it, so that work under way elsewhere finds that it has gone. */
  async delete(held: Held): Promise<void> {
    const { name } = held.details;
    await this.ledger.enter(deletionsOf(held), { forgetting: name, forGood: true }).catch(async (error: unknown) => {
      if (!hasCode(error, "storage")) throw error;
      // Full storage has no room for the ledger, and this is how room is made.
      for (const [table, key] of deletionsOf(held)) await this.store.delete(table, key);
    });
    this.shelf.remove(held);
    await this.finishForgetting(name, true);
  }

  async finishForgetting(name: string, forGood: boolean): Promise<void> {
    await this.forget(name, forGood);
    await this.ledger.finish();
  }

  /** Deletes the files and vectors that an archive brought for documents that it did not get to. */
  async sweep(): Promise<void> {
    const ids = new Set(await this.store.keys("documents"));
    for (const table of ["originals", "vectors"] as const) {
      const idOf = (key: string) => (table === "vectors" ? key.replace(/-\d+$/, "") : key);
      for (const key of await this.store.keys(table)) if (!ids.has(idOf(key))) await this.store.delete(table, key);
    }
  }
}
