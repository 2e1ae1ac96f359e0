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
/** Rows are a multiple of this long, because each new shape is compiled afresh. */
const ROW_STEP = 64;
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
  return order
    .slice(0, GROUP_SIZE)
    .map(({ index, interest, priority }) => ({
      index,
      weight: priority < Infinity ? Math.max(1, threshold / interest) : 1,
    }));
}

function filled(value: number, ...shape: number[]): Tensor {
  return { data: new Float32Array(shape.reduce((a, b) => a * b)).fill(value), shape };
}

/** Lays a group's frozen-layer outputs into rows, several texts to a row, kept apart by attention biases. */
export function toBatch(
  members: (Member & { hidden: Float32Array; features: number[]; target: number })[],
  width: number,
): Batch {
  const tokens = ({ hidden }: { hidden: Float32Array }) => hidden.length / width;
  const length = Math.max(2, Math.ceil(Math.max(...members.map(tokens)) / ROW_STEP)) * ROW_STEP;
  const used: number[] = [];
  const placed = ranked(members, tokens).map((member) => {
    const free = used.findIndex((count) => count + tokens(member) <= length);
    const row = free >= 0 ? free : used.push(0) - 1;
    const column = at(used, row);
    used[row] = column + tokens(member);
    return { member, column, start: row * length + column };
  });
  const total = used.length * length;
  const batch: Batch = {
    hidden: filled(0, total, width),
    bias: filled(MASKED, used.length, 1, length, length),
    first: filled(0, GROUP_SIZE, total),
    firstBias: filled(MASKED, 1, 1, GROUP_SIZE, total),
    features: filled(0, GROUP_SIZE, at(members, 0).features.length),
    offsets: filled(MASKED, GROUP_SIZE),
    target: filled(0, GROUP_SIZE),
  };
  const mass = sum(members.map(({ target, weight }) => target * weight));
  for (const [i, { member, column, start }] of placed.entries()) {
    const count = tokens(member);
    batch.hidden.data.set(member.hidden, start * width);
    for (let token = start; token < start + count; token++) {
      batch.bias.data.fill(0, token * length + column, token * length + column + count);
    }
    batch.first.data[i * total + start] = 1;
    batch.firstBias.data.fill(0, i * total + start, i * total + start + count);
    batch.features.data.set(member.features, i * member.features.length);
    batch.offsets.data[i] = Math.log(member.weight);
    batch.target.data[i] = (member.target * member.weight) / mass;
  }
  return batch;
}
