import { at } from "../core/lists.ts";
import type { GraphBuilder } from "../graphs/builder.ts";
import { broadcast, inMemoryOrder, laidOut, sizeOf, transposed, type View, viewOf } from "./views.ts";

/**
 * The sum of `x * y` over the last axis, which is how jax-js writes every matrix product and its gradients.
 * An axis of the result counts matrices if both operands vary along it, and rows or columns if only one does.
 */
export function product(graph: GraphBuilder, x: View, y: View, shape: number[]): View {
  const inner = shape.length;
  const full = [...shape, Math.max(at(x.shape, -1), at(y.shape, -1))];
  let [left, right] = [broadcast(x, full), broadcast(y, full)];
  const axes = [...shape.keys()];
  const own = (a: View, b: View) => inMemoryOrder(a, axes).filter((axis) => !b.strides[axis]);
  // The later axes become the columns, so that the result seldom needs transposing.
  if (Math.max(...own(left, right)) > Math.max(...own(right, left))) [left, right] = [right, left];
  const [rows, columns] = [own(left, right), own(right, left)];
  const stack = axes.filter((axis) => left.strides[axis] && right.strides[axis]);
  const sizes = (group: number[]) => group.map((axis) => at(full, axis));

  const matrices = (operand: View, down: number[], across: number[]) => {
    const flipped = down.includes(inMemoryOrder(operand, [...down, ...across]).at(-1) ?? -1);
    const groups = [...(stack.length ? [stack] : []), ...(flipped ? [across, down] : [down, across])];
    const value = laidOut(graph, transposed(operand, groups.flat()));
    return { value: graph.reshape(value, ...groups.map((group) => sizeOf(sizes(group)))), flipped: Number(flipped) };
  };
  const [a, b] = [matrices(left, rows, [inner]), matrices(right, [inner], columns)];
  const attributes = { transA: a.flipped, transB: b.flipped, alpha: { float: x.scale * y.scale } };
  const order = [...stack, ...rows, ...columns];
  const result = viewOf(graph.op("FusedMatMul", [a.value, b.value], attributes), sizes(order));
  return { ...result, shape, strides: axes.map((axis) => result.strides[order.indexOf(axis)] ?? 0) };
}
