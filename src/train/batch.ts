import { at, ranked } from "../core/lists.ts";
import { sum } from "../core/numbers.ts";
import type { Random } from "../core/random.ts";
import type { Tensor } from "../graphs/safetensors.ts";

/** One question's group of evidence, as the student takes it. */
export type Batch = Record<"hidden" | "bias" | "first" | "firstBias" | "features" | "offsets" | "target", Tensor>;

export interface Member {
  /** The place in the example's evidence. */
  index: number;
  /** How many candidates like it this one stands for. */
  weight: number;
}

const GROUP_SIZE = 8;
/** Every batch has this one shape: the autodiff library compiles each shape afresh, and keeps its memory for good. */
const [ROWS, ROW_TOKENS] = [4, 192];
const MASKED = -1e4;

/**
 * Draws a group by priority sampling. It favours evidence with a high target and the likeliest rivals, and its
 * weights undo that bias, so the loss estimates the one over all the evidence.
 */
export function drawGroup(target: number[], random: Random): Member[] {
  const draws = target.map((share, index) => {
    const interest = 2 * share + 1 / (index + 6);
    return { index, interest, priority: share === Math.max(...target) ? Infinity : interest / (1 - random()) };
  });
  const order = ranked(draws, ({ priority }) => Math.min(priority, Number.MAX_VALUE));
  const threshold = order.slice(GROUP_SIZE).find(({ priority }) => priority < Infinity)?.priority ?? 0;
  return order.slice(0, GROUP_SIZE).map(({ index, interest, priority }) => ({
    index,
    weight: priority < Infinity ? Math.max(1, threshold / interest) : 1,
  }));
}

function filled(value: number, ...shape: number[]): Tensor {
  return { data: new Float32Array(shape.reduce((a, b) => a * b)).fill(value), shape };
}

/**
 * Lays a group's frozen-layer outputs into rows, several texts to a row, kept apart by attention biases.
 * A text is cut to one row, and the last members are left out if there is no room for them.
 */
export function toBatch(
  members: (Member & { hidden: Float32Array; features: number[]; target: number })[],
  width: number,
): Batch {
  const used = new Array<number>(ROWS).fill(0);
  const placed = members.flatMap((member) => {
    const count = Math.min(member.hidden.length / width, ROW_TOKENS);
    const row = used.findIndex((taken) => taken + count <= ROW_TOKENS);
    if (row < 0) return [];
    const column = at(used, row);
    used[row] = column + count;
    return { member, count, column, start: row * ROW_TOKENS + column };
  });
  const total = ROWS * ROW_TOKENS;
  const batch: Batch = {
    hidden: filled(0, total, width),
    bias: filled(MASKED, ROWS, 1, ROW_TOKENS, ROW_TOKENS),
    first: filled(0, GROUP_SIZE, total),
    firstBias: filled(MASKED, 1, 1, GROUP_SIZE, total),
    features: filled(0, GROUP_SIZE, at(members, 0).features.length),
    offsets: filled(MASKED, GROUP_SIZE),
    target: filled(0, GROUP_SIZE),
  };
  const mass = sum(placed.map(({ member }) => member.target * member.weight));
  for (const [i, { member, count, column, start }] of placed.entries()) {
    batch.hidden.data.set(member.hidden.subarray(0, count * width), start * width);
    for (let token = start; token < start + count; token++) {
      batch.bias.data.fill(0, token * ROW_TOKENS + column, token * ROW_TOKENS + column + count);
    }
    batch.first.data[i * total + start] = 1;
    batch.firstBias.data.fill(0, i * total + start, i * total + start + count);
    batch.features.data.set(member.features, i * member.features.length);
    batch.offsets.data[i] = Math.log(member.weight);
    batch.target.data[i] = (member.target * member.weight) / mass;
  }
  return batch;
}
