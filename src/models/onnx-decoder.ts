import { at, chunks, ranked } from "../core/lists.ts";
import type { AdaptableDecoder, Adapter, Read } from "../core/models.ts";
import type { Trace, Traced } from "../core/policy.ts";
import type { Files } from "../core/storage.ts";
import { createQueue } from "../core/task.ts";
import { LlamaConfig, type LlamaShape, llamaShape } from "../graphs/llama.ts";
import { FROZEN_STATES, withAdapterInputs } from "../graphs/llama-parts.ts";
import { adapterInputs } from "../graphs/lora.ts";
import { BranchCache, type Pending } from "./branch-cache.ts";
import { type Prepared, parseConfig, readGraph, readPrepared } from "./prepare.ts";
import { type Feeds, feedsOf, integers, type OpenSession, type Session } from "./session.ts";

/** Tokens in one pass. More is no faster and needs more memory. */
const PASS_TOKENS = 192;
/** Two, so that writing from memory does not evict the answering prompt's examples. */
const CACHES = 2;
/** Sharing fewer tokens than this is not worth overwriting the most recent cache. */
const USEFUL_PREFIX = 32;

export class OnnxDecoder implements AdaptableDecoder {
  private readonly session: Session;
  private readonly config: LlamaConfig;
  private readonly shape: LlamaShape;
  /** The most recently used comes first. */
  private caches: BranchCache[];
  /** An adapter changes keys and values, so it has its own cache, with the frozen layers' output as a last layer. */
  private readonly adaptedCache: BranchCache;
  private adapted?: { fingerprint: string; factors: Feeds };
  private readonly noFactors: Feeds;
  private readonly inTurn = createQueue();

  constructor(session: Session, config: LlamaConfig) {
    this.session = session;
    this.config = config;
    this.shape = llamaShape(config);
    const slotSizes = new Array<number>(this.shape.layers).fill(2 * this.shape.kvHeads * this.shape.headSize);
    this.caches = Array.from({ length: CACHES }, () => new BranchCache(slotSizes, session.space));
    this.adaptedCache = new BranchCache([...slotSizes, config.hidden_size], session.space);
    this.noFactors = feedsOf(adapterInputs({}, config));
  }

  async logits(tokens: number[], count: number): Promise<Float32Array[]> {
    return at(await this.branches([{ tokens, count }]), 0);
  }

  branches(reads: Read[]): Promise<Float32Array[][]> {
    return this.inTurn(() => this.read(this.claim(at(reads, 0)), reads, this.noFactors));
  }

  trace({ fingerprint, tensors }: Adapter, reads: Trace[]): Promise<Traced[]> {
    return this.inTurn(async () => {
      const cache = this.adaptedCache;
      if (this.adapted?.fingerprint !== fingerprint) {
        cache.clear();
        this.adapted = { fingerprint, factors: feedsOf(adapterInputs(tensors, this.config)) };
      }
      const rows = await this.read(cache, reads, this.adapted.factors);
      return rows.map((logits, i) => ({ logits, states: cache.lastOf(i, at(reads, i).states, this.shape.layers) }));
    });
  }

  /** Computes and holds some tokens, and returns each layer's keys and values for them. */
  prefill(tokens: number[]): Promise<Float32Array<ArrayBuffer>[]> {
    return this.inTurn(async () => {
      const cache = this.claim({ tokens, count: 0 });
      cache.clear();
      await this.read(cache, [{ tokens, count: 0 }], this.noFactors);
      return Array.from({ length: this.shape.layers }, (_, layer) => new Float32Array(cache.past(layer)));
    });
  }

  /** Holds some tokens, given all that `prefill` returned for them. It refuses values of another size. */
  restore(tokens: number[], values: Float32Array): Promise<boolean> {
    return this.inTurn(async () => {
      const { layers, kvHeads, headSize } = this.shape;
      const size = tokens.length * 2 * kvHeads * headSize;
      if (values.length !== layers * size) return false;
      const cache = this.claim({ tokens, count: 0 });
      cache.clear();
      cache.plan([{ tokens, count: 0 }]);
      cache.append(Array.from({ length: layers }, (_, layer) => values.subarray(layer * size, (layer + 1) * size)));
      return true;
    });
  }

  private async read(cache: BranchCache, reads: Read[], factors: Feeds): Promise<Float32Array[][]> {
    const rows = reads.map((): Float32Array[] => []);
    for (const pass of chunks(cache.plan(reads), PASS_TOKENS)) {
      const logits = await this.extend(cache, pass, factors).catch((error: unknown) => {
        cache.clear();
        throw error;
      });
      const readers = pass.flatMap(({ wantedBy }) => wantedBy ?? []);
      const size = logits.length / readers.length;
      for (const [row, read] of readers.entries()) at(rows, read).push(logits.subarray(row * size, (row + 1) * size));
    }
    return rows;
  }

  private claim(read: Read): BranchCache {
    const shared = (cache: BranchCache) => cache.shared(read).length;
    const best = at(ranked(this.caches, shared), 0);
    const cache = shared(best) >= Math.min(USEFUL_PREFIX, Math.max(1, best.length)) ? best : at(this.caches, -1);
    this.caches = [cache, ...this.caches.filter((other) => other !== cache)];
    return cache;
  }

  private async extend(cache: BranchCache, pass: Pending[], factors: Feeds): Promise<Float32Array> {
    const { layers, kvHeads, headSize, group } = this.shape;
    const total = cache.length + pass.length;
    const bias = new Float32Array(group * pass.length * total).fill(-1e9);
    for (let row = 0; row < group * pass.length; row++) {
      const { slots, position } = pass[row % pass.length]!;
      for (let seen = 0; seen <= position; seen++) bias[row * total + slots[seen]!] = 0;
    }
    const wanted = [...pass.keys()].filter((i) => at(pass, i).wantedBy !== undefined);
    const feeds: Feeds = {
      ...factors,
      ids: integers(pass.map(({ token }) => token)),
      positions: integers(pass.map(({ position }) => position)),
      keep: integers(wanted.length ? wanted : [0]),
      bias: { data: bias, dims: [group * pass.length, total] },
    };
    for (let layer = 0; layer < layers; layer++) {
      feeds[`past.${layer}`] = { data: cache.past(layer), dims: [cache.length, 2 * kvHeads, headSize] };
    }
    const outputs = await this.session(feeds);
    const present = Array.from({ length: layers }, (_, layer) => outputs[`present.${layer}`]!);
    cache.append(cache === this.adaptedCache ? [...present, outputs[FROZEN_STATES]!] : present);
    return outputs.logits!;
  }
}

export async function readConfig(files: Files, prepared: Prepared): Promise<LlamaConfig> {
  return parseConfig(LlamaConfig, await readPrepared(files, prepared, "config.json"));
}

export async function openDecoder(files: Files, prepared: Prepared, open: OpenSession): Promise<OnnxDecoder> {
  // Other precisions serve only as a yardstick, and take no adapter.
  const isRotated = prepared.recipe.precision === "rotated-int8";
  const graph = isRotated ? withAdapterInputs(await readGraph(files, prepared, "decoder")) : undefined;
  return new OnnxDecoder(await open(prepared, "decoder", graph), await readConfig(files, prepared));
}
