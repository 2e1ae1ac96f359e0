import { at, packs } from "../core/lists.ts";
import type { Job, Tensors } from "../core/models.ts";
import { sum } from "../core/numbers.ts";
import { createQueue } from "../core/task.ts";
import type { Prepared, Recipe } from "./prepare.ts";
import { type Feeds, integers, type OpenSession, type Session } from "./session.ts";
import type { Encoded } from "./tokenizer.ts";

export type EncoderGraph = "embed" | "trunk" | "relevance" | "extract" | Job;

/** Runs texts through graphs, each feeding the next, and gives each text its part of the last output. */
export type Encoder = (graphs: EncoderGraph[], texts: Encoded[], adapter?: Tensors) => Promise<Float32Array[]>;

/** A GPU is kept busy by several texts in a pass. Attention grows with the square of this. */
const PACK_TOKENS = 768;

const GRAPHS: Partial<Record<Recipe["kind"], EncoderGraph[]>> = {
  embedder: ["embed"],
  reranker: ["relevance"],
  extractor: ["extract"],
  selector: ["trunk", "relevance", "locate", "gain"],
};

function feedsFor(texts: Encoded[], packed: boolean): Feeds {
  const total = sum(texts.map(({ ids }) => ids.length));
  const bias = new Float32Array(packed ? total * total : 0).fill(-1e4);
  const pool = new Float32Array(texts.length * total);
  let end = 0;
  const first = texts.map(({ ids }, i) => {
    const start = end;
    end += ids.length;
    pool.fill(1 / ids.length, i * total + start, i * total + end);
    for (let row = start; packed && row < end; row++) bias.fill(0, row * total + start, row * total + end);
    return start;
  });
  return {
    ids: integers(texts.flatMap(({ ids }) => ids)),
    types: integers(texts.flatMap(({ ids, second }) => ids.map((_, i) => +(i >= second)))),
    positions: integers(texts.flatMap(({ ids }) => ids.map((_, i) => i))),
    first: integers(first),
    pool: { data: pool, dims: [texts.length, total] },
    bias: { data: bias, dims: [total, total] },
  };
}

/** On a CPU each text runs alone: nothing is padded, and an int8 result does not depend on its neighbours. */
export async function openEncoder(prepared: Prepared, open: OpenSession): Promise<Encoder> {
  const { recipe } = prepared;
  const packed = recipe.kind !== "generator" && recipe.packed;
  const sessions = new Map<EncoderGraph, Session>();
  for (const name of GRAPHS[recipe.kind] ?? []) sessions.set(name, await open(prepared, name));
  const inTurn = createQueue();

  const runPack = async (graphs: EncoderGraph[], texts: Encoded[], adapter: Tensors) => {
    const feeds = feedsFor(texts, packed);
    for (const [name, { data, shape }] of Object.entries(adapter)) feeds[name] = { data, dims: shape };
    const tokens = feeds.ids!.data.length;
    let output: Float32Array = new Float32Array();
    for (const graph of graphs) {
      const hidden = { data: output, dims: [tokens, output.length / tokens] };
      output = (await sessions.get(graph)!({ ...feeds, hidden })).output!;
    }
    const byToken = ["trunk", "locate", "extract"].includes(at(graphs, -1));
    let end = 0;
    return texts.map(({ ids }) => {
      const size = byToken ? (output.length / tokens) * ids.length : output.length / texts.length;
      end += size;
      return output.slice(end - size, end);
    });
  };

  return (graphs, texts, adapter = {}) =>
    inTurn(async () => {
      const results: Float32Array[] = [];
      for (const group of packs(texts, ({ ids }) => ids.length, packed ? PACK_TOKENS : 0))
        results.push(...(await runPack(graphs, group, adapter)));
      return results;
    });
}
