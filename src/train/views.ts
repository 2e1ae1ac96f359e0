import { at, ranked } from "../core/lists.ts";
import type { GraphBuilder } from "../graphs/builder.ts";

/**
 * An array that is the whole of a graph's value, read with strides and multiplied by `scale`. Moving, broadcasting and
 * scaling one adds no node. The stride is 0 along every axis that is broadcast or of size 1.
 */
export interface View {
  value: string;
  shape: number[];
  strides: number[];
  scale: number;
}

export const sizeOf = (shape: number[]) => shape.reduce((a, b) => a * b, 1);

/** A row-major value of shape `stored`, broadcast to `shape`, which has the same rank. */
export function viewOf(value: string, stored: number[], shape = stored): View {
  const strides = stored.map((size, axis) => (size === 1 ? 0 : sizeOf(stored.slice(axis + 1))));
  return { value, shape, strides, scale: 1 };
}

/** The shape with 1 for each broadcast axis. */
export function storedShape({ shape, strides }: View): number[] {
  return shape.map((size, axis) => (strides[axis] ? size : 1));
}

export function transposed(x: View, order: number[]): View {
  return { ...x, shape: order.map((axis) => at(x.shape, axis)), strides: order.map((axis) => at(x.strides, axis)) };
}

/** `added` lists the new axes. As in NumPy, they are the leading ones unless given. */
export function broadcast(x: View, shape: number[], added = [...shape.slice(x.shape.length).keys()]): View {
  const strides = [...x.strides];
  return { ...x, shape, strides: shape.map((_, axis) => (added.includes(axis) ? 0 : strides.shift()!)) };
}

/** Those of `axes` that are not broadcast, outermost in memory first. */
export function inMemoryOrder({ strides }: View, axes: Iterable<number> = strides.keys()): number[] {
  return ranked(axes, (axis) => at(strides, axis)).filter((axis) => strides[axis]);
}

/** The same array with a scale of 1. */
export function unscaled(graph: GraphBuilder, x: View): View {
  return x.scale === 1 ? x : { ...x, value: graph.op("Mul", [x.value, graph.scalar(x.scale)]), scale: 1 };
}

/** A row-major value of `shape` that holds `x` but for its scale. Broadcast axes may be given as 1. */
export function laidOut(graph: GraphBuilder, x: View, shape = x.shape): string {
  const order = inMemoryOrder(x);
  const perm = order.toSorted((a, b) => a - b).map((axis) => order.indexOf(axis));
  let { value } = x;
  if (perm.some((from, to) => from !== to)) {
    value = graph.transpose(graph.reshape(value, ...order.map((axis) => at(x.shape, axis))), ...perm);
  }
  const stored = storedShape(x);
  value = graph.reshape(value, ...stored);
  return sizeOf(stored) === sizeOf(shape) ? value : graph.op("Expand", [value, graph.integers(shape)]);
}

/** The strides that read `x` in another shape, if any do. */
function stridesFor(x: View, shape: number[]): number[] | undefined {
  const runs: { size: number; stride: number }[] = [];
  for (const [axis, size] of x.shape.entries()) {
    if (size === 1) continue;
    const stride = at(x.strides, axis);
    const outer = runs.at(-1)?.stride === size * stride ? runs.pop()!.size : 1;
    runs.push({ size: outer * size, stride });
  }
  const strides = shape.map((size) => {
    if (size === 1) return 0;
    const run = runs.find((run) => run.size > 1);
    return run && run.size % size === 0 ? (run.size /= size) * run.stride : Number.NaN;
  });
  return strides.some(Number.isNaN) ? undefined : strides;
}

export function reshaped(graph: GraphBuilder, x: View, shape: number[]): View {
  const strides = stridesFor(x, shape);
  if (strides) return { ...x, shape, strides };
  // The leading axes that keep their size stay broadcast: in the gradient of a product they span a whole matrix.
  const kept = x.shape.findIndex((size, axis) => size !== shape[axis]);
  const leading = storedShape(x).slice(0, kept);
  const value = laidOut(graph, x, [...leading, ...x.shape.slice(kept)]);
  return { ...viewOf(value, [...leading, ...shape.slice(kept)], shape), scale: x.scale };
}
