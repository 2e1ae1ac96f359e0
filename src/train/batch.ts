import type { Span } from "../core/documents.ts";
import { at, ranked } from "../core/lists.ts";
import type { Hidden, Tensor, Tensors } from "../core/models.ts";
import { sum } from "../core/numbers.ts";
import type { Random } from "../core/random.ts";

export interface Member {
  /** The place among the lesson's texts. */
  index: number;
  /** How many texts like it this one stands for. */
  weight: number;
}

/** Batches differ only in their number of rows, because each shape is compiled afresh. */
const [SLOTS, ROW_TOKENS] = [16, 256];
const MASKED = -1e4;

/**
 * Draws a group by priority sampling from texts that are given likeliest first. It favours those with a high target
 * and the likeliest rivals, and its weights undo that bias, so the loss estimates the one over all the texts.
 */
export function drawGroup(target: number[], size: number, random: Random): Member[] {
  const best = target.indexOf(Math.max(...target));
  const draws = target.map((share, index) => {
    const interest = 2 * share + 1 / (index + 2);
    return { index, interest, priority: index === best ? Number.MAX_VALUE : interest / (1 - random()) };
  });
  const order = ranked(draws, ({ priority }) => priority);
  const threshold = order[size]?.priority ?? 0;
  return order
    .slice(0, size)
    .map(({ index, interest }) => ({ index, weight: index === best ? 1 : Math.max(1, threshold / interest) }));
}

function filled(value: number, ...shape: number[]): Tensor {
  return { data: new Float32Array(shape.reduce((a, b) => a * b)).fill(value), shape };
}

/**
 * Lays a group's frozen-layer outputs into rows, several texts to a row, kept apart by attention biases.
 * A text is cut to one row, and the last members are left out if there is no room for them.
 */
export function toBatch(
  members: (Member & Hidden & { features: number[]; target: number; answers?: Span[] })[],
  rows: number,
  width: number,
): Tensors {
  const used = new Array<number>(rows).fill(0);
  const placed = members.slice(0, SLOTS).flatMap((member) => {
    const count = Math.min(member.states.length / width, ROW_TOKENS);
    const row = used.findIndex((taken) => taken + count <= ROW_TOKENS);
    if (row < 0) return [];
    const column = at(used, row);
    used[row] = column + count;
    return { member, count, column, start: row * ROW_TOKENS + column };
  });
  const total = rows * ROW_TOKENS;
  const batch = {
    hidden: filled(0, total, width),
    bias: filled(MASKED, rows, 1, ROW_TOKENS, ROW_TOKENS),
    first: filled(0, SLOTS, total),
    firstBias: filled(MASKED, 1, 1, SLOTS, total),
    features: filled(0, SLOTS, at(members, 0).features.length),
    offsets: filled(MASKED, SLOTS),
    target: filled(0, SLOTS),
    wordBias: filled(MASKED, SLOTS, total),
    answerEdges: filled(0, 2, SLOTS, total),
  };
  const mass = sum(placed.map(({ member }) => member.target * member.weight));
  for (const [i, { member, count, column, start }] of placed.entries()) {
    batch.hidden.data.set(member.states.subarray(0, count * width), start * width);
    for (let token = start; token < start + count; token++) {
      batch.bias.data.fill(0, token * ROW_TOKENS + column, token * ROW_TOKENS + column + count);
    }
    const own = i * total + start;
    batch.first.data[own] = 1;
    batch.firstBias.data.fill(0, own, own + count);
    batch.features.data.set(member.features, i * member.features.length);
    batch.offsets.data[i] = Math.log(member.weight);
    batch.target.data[i] = (member.target * member.weight) / mass;
    for (const word of member.words.filter(({ token }) => token < count)) {
      const isEdge = (edge: keyof Span) => Number(!!member.answers?.some((answer) => answer[edge] === word[edge]));
      batch.wordBias.data[own + word.token] = 0;
      batch.answerEdges.data[own + word.token] = isEdge("start");
      batch.answerEdges.data[SLOTS * total + own + word.token] = isEdge("end");
    }
  }
  return batch;
}
