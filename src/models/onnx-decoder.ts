import { at, chunks, ranked } from "../core/lists.ts";
import type { Decoder, Read } from "../core/models.ts";
import type { Files } from "../core/storage.ts";
import { createQueue } from "../core/task.ts";
import { LlamaConfig, type LlamaShape, llamaShape } from "../graphs/llama.ts";
import { BranchCache, type Pending } from "./branch-cache.ts";
import { type Prepared, parseConfig, readPrepared } from "./prepare.ts";
import { type Feeds, integers, type OpenSession, type Session } from "./session.ts";

/** Tokens in one pass. More is no faster and needs more memory. */
const PASS_TOKENS = 192;
/** Two, so that writing from memory does not evict the answering prompt's examples. */
const CACHES = 2;
/** Sharing fewer tokens than this is not worth overwriting the most recent cache. */
const USEFUL_PREFIX = 32;

class OnnxDecoder implements Required<Decoder> {
  /** The most recently used comes first. */
  private caches: BranchCache[];
  private readonly inTurn = createQueue();

  constructor(
    private readonly session: Session,
    private readonly shape: LlamaShape,
  ) {
    const slotSize = 2 * shape.kvHeads * shape.headSize;
    this.caches = Array.from({ length: CACHES }, () => new BranchCache(shape.layers, slotSize));
  }

  async logits(tokens: number[], count: number): Promise<Float32Array[]> {
    return at(await this.branches([{ tokens, count }]), 0);
  }

  branches(reads: Read[]): Promise<Float32Array[][]> {
    return this.inTurn(async () => {
      const cache = this.claim(at(reads, 0));
      const rows = reads.map((): Float32Array[] => []);
      for (const pass of chunks(cache.plan(reads), PASS_TOKENS)) {
        const logits = await this.extend(cache, pass).catch((error: unknown) => {
          cache.clear();
          throw error;
        });
        const readers = pass.flatMap(({ wantedBy }) => wantedBy ?? []);
        const size = logits.length / readers.length;
        for (const [row, read] of readers.entries()) at(rows, read).push(logits.subarray(row * size, (row + 1) * size));
      }
      return rows;
    });
  }

  private claim(read: Read): BranchCache {
    const shared = (cache: BranchCache) => cache.shared(read).length;
    const best = at(ranked(this.caches, shared), 0);
    const cache = shared(best) >= Math.min(USEFUL_PREFIX, Math.max(1, best.length)) ? best : at(this.caches, -1);
    this.caches = [cache, ...this.caches.filter((other) => other !== cache)];
    return cache;
  }

  private async extend(cache: BranchCache, pass: Pending[]): Promise<Float32Array> {
    const { layers, kvHeads, headSize, group } = this.shape;
    const total = cache.length + pass.length;
    const bias = new Float32Array(group * pass.length * total).fill(-1e9);
    for (let row = 0; row < group * pass.length; row++) {
      const { slots, position } = pass[row % pass.length]!;
      for (let seen = 0; seen <= position; seen++) bias[row * total + slots[seen]!] = 0;
    }
    const wanted = [...pass.keys()].filter((i) => at(pass, i).wantedBy !== undefined);
    const feeds: Feeds = {
      ids: integers(pass.map(({ token }) => token)),
      positions: integers(pass.map(({ position }) => position)),
      keep: integers(wanted.length ? wanted : [0]),
      bias: { data: bias, dims: [group * pass.length, total] },
    };
    for (let layer = 0; layer < layers; layer++) {
      feeds[`past.${layer}`] = { data: cache.past(layer), dims: [cache.length, 2 * kvHeads, headSize] };
    }
    const outputs = await this.session(feeds);
    cache.append(Array.from({ length: layers }, (_, layer) => outputs[`present.${layer}`]!));
    return outputs.logits!;
  }
}

export async function readShape(files: Files, prepared: Prepared): Promise<LlamaShape> {
  return llamaShape(await parseConfig(LlamaConfig, await readPrepared(files, prepared, "config.json")));
}

export async function openDecoder(files: Files, prepared: Prepared, open: OpenSession): Promise<Required<Decoder>> {
  return new OnnxDecoder(await open(prepared, "decoder"), await readShape(files, prepared));
}
