import type { GraphProto, NodeProto } from "onnx-buf";
import { FUSIONS, type Pattern } from "./fusions.ts";

export interface Step {
  op: string;
  inputs: string[];
  outputs: string[];
  attributes: Record<string, number>;
}

/** The steps that a graph's outputs need, in order, with the runs in `FUSIONS` made into one. */
export function planSteps({ node: nodes, output, initializer }: GraphProto): Step[] {
  const makers = new Map(nodes.flatMap((node) => node.output.map((name) => [name, node] as const)));
  const inline = new Set(initializer.filter(({ rawData }) => rawData.length).map(({ name }) => name));

  const matches = (pattern: Pattern, value: string, named: Map<string, string>): boolean => {
    if (typeof pattern === "string") {
      // The Hadamard matrix is the only one that a graph holds in itself.
      if (pattern === "hadamard" && !inline.has(value)) return false;
      if (!named.has(pattern)) named.set(pattern, value);
      return named.get(pattern) === value;
    }
    const [[op, ...inputs], maker] = [pattern, makers.get(value)];
    return maker?.opType === op && inputs.every((input, i) => matches(input, maker.input[i] ?? "", named));
  };

  const stepFor = ({ opType, input, output: outputs, attribute }: NodeProto): Step => {
    for (const { op, pattern, inputs } of FUSIONS) {
      const named = new Map<string, string>();
      if (!matches(pattern, outputs[0]!, named)) continue;
      return { op, inputs: inputs.map((name) => named.get(name)!), outputs, attributes: {} };
    }
    const attributes = Object.fromEntries(attribute.map(({ name, f, i }) => [name, f || Number(i)]));
    return { op: opType, inputs: input, outputs, attributes };
  };

  const needed = new Set(output.map(({ name }) => name));
  const steps: Step[] = [];
  for (const node of nodes.toReversed()) {
    if (!node.output.some((name) => needed.has(name))) continue;
    const step = stepFor(node);
    for (const name of step.inputs) needed.add(name);
    steps.push(step);
  }
  return steps.reverse();
}
