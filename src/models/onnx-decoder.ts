import { at, ranked } from "../core/lists.ts";
import type { Decoder } from "../core/models.ts";
import type { Files } from "../core/storage.ts";
import { createQueue } from "../core/task.ts";
import { LlamaConfig, type LlamaShape, llamaShape } from "../graphs/llama.ts";
import { sharedPrefix } from "./prefix.ts";
import { type Prepared, parseConfig, readPrepared } from "./prepare.ts";
import { type Feeds, integers, type OpenSession, type Session } from "./session.ts";

/** Tokens in one pass. More is no faster and needs more memory. */
const PASS_TOKENS = 192;
/** Two, so that writing from memory does not evict the answering prompt's examples. */
const CACHES = 2;
/** Sharing fewer tokens than this is not worth overwriting the most recent cache. */
const USEFUL_PREFIX = 32;
const GROWTH_TOKENS = 256;

interface Cache {
  tokens: number[];
  /** Each layer's keys and values for `tokens`, with room to spare. */
  layers: Float32Array[];
}

class OnnxDecoder implements Decoder {
  /** The most recently used comes first. */
  private caches: Cache[];
  private readonly inTurn = createQueue();
  private readonly tokenSize: number;

  constructor(
    private readonly session: Session,
    private readonly shape: LlamaShape,
  ) {
    this.tokenSize = 2 * shape.kvHeads * shape.headSize;
    const layers = () => Array.from({ length: shape.layers }, () => new Float32Array());
    this.caches = Array.from({ length: CACHES }, () => ({ tokens: [], layers: layers() }));
  }

  logits(tokens: number[], count: number): Promise<Float32Array[]> {
    return this.inTurn(async () => {
      const firstWanted = tokens.length - count;
      const cache = this.claim(tokens, firstWanted);
      const rows: Float32Array[] = [];
      while (cache.tokens.length < tokens.length) {
        const next = tokens.slice(cache.tokens.length, cache.tokens.length + PASS_TOKENS);
        const wanted = Math.min(next.length, cache.tokens.length + next.length - firstWanted);
        const logits = await this.extend(cache, next, Math.max(wanted, 1));
        const vocabulary = logits.length / wanted;
        for (let row = 0; row < wanted; row++) rows.push(logits.subarray(row * vocabulary, (row + 1) * vocabulary));
      }
      return rows;
    });
  }

  /** The cache to go on from, rolled back to what it shares with `tokens`. */
  private claim(tokens: number[], limit: number): Cache {
    const shared = (cache: Cache) => sharedPrefix(cache.tokens, tokens, limit);
    const best = at(ranked(this.caches, shared), 0);
    const worthIt = shared(best) >= Math.min(USEFUL_PREFIX, Math.max(1, best.tokens.length));
    const cache = worthIt ? best : at(this.caches, -1);
    cache.tokens.length = shared(cache);
    this.caches = [cache, ...this.caches.filter((other) => other !== cache)];
    return cache;
  }

  private async extend(cache: Cache, tokens: number[], keep: number): Promise<Float32Array> {
    const { kvHeads, headSize, group } = this.shape;
    const past = cache.tokens.length;
    const total = past + tokens.length;
    const bias = new Float32Array(group * tokens.length * total);
    for (let row = 0; row < group * tokens.length; row++) {
      bias.fill(-1e9, row * total + past + (row % tokens.length) + 1, (row + 1) * total);
    }
    const feeds: Feeds = {
      ids: integers(tokens),
      positions: integers(tokens.map((_, i) => past + i)),
      keep: integers(Array.from({ length: keep }, (_, i) => tokens.length - keep + i)),
      bias: { data: bias, dims: [group * tokens.length, total] },
    };
    cache.layers = cache.layers.map((held, layer) => {
      const data = held.subarray(0, past * this.tokenSize);
      feeds[`past.${layer}`] = { data, dims: [past, 2 * kvHeads, headSize] };
      if (held.length >= total * this.tokenSize) return held;
      const grown = new Float32Array((total + GROWTH_TOKENS) * this.tokenSize);
      grown.set(data);
      return grown;
    });
    const outputs = await this.session(feeds);
    for (const [layer, held] of cache.layers.entries()) held.set(outputs[`present.${layer}`]!, past * this.tokenSize);
    cache.tokens.push(...tokens);
    return outputs.logits!;
  }
}

export async function readShape(files: Files, prepared: Prepared): Promise<LlamaShape> {
  return llamaShape(await parseConfig(LlamaConfig, await readPrepared(files, prepared, "config.json")));
}

export async function openDecoder(files: Files, prepared: Prepared, open: OpenSession): Promise<Decoder> {
  return new OnnxDecoder(await open(prepared, "decoder"), await readShape(files, prepared));
}
