import type { Jaxpr } from "@jax-js/jax";
import { at } from "../core/lists.ts";
import { FLOAT, type GraphBuilder } from "../graphs/builder.ts";
import { product } from "./product.ts";
import { broadcast, laidOut, reshaped, storedShape, transposed, unscaled, type View, viewOf } from "./views.ts";

type Equation = Jaxpr["eqns"][number];
type Atom = Jaxpr["outs"][number];

const UNARY: Record<string, string> = { erf: "Erf", exp: "Exp", log: "Log", reciprocal: "Reciprocal", sqrt: "Sqrt" };
const BINARY: Record<string, string> = { max: "Max", min: "Min" };
const REDUCTIONS: Record<string, string> = { Add: "ReduceSum", Max: "ReduceMax", Min: "ReduceMin", Mul: "ReduceProd" };
const COMPARISONS: Record<string, string> = { equal: "Equal", less: "Less", less_equal: "LessOrEqual" };

/** Every value is float32. Truth is 1 or 0, and a literal is a scale on the constant 1. */
function lowerEquation(graph: GraphBuilder, { primitive, params, outBinders }: Equation, inputs: View[]): View {
  const { shape, dtype } = at(outBinders, 0).aval;
  const x = at(inputs, 0);
  const one = graph.scalar(1);
  const plain = (view: View) => unscaled(graph, view);
  const unary = (apply: (value: string) => string) => ({ ...x, value: apply(plain(x).value), scale: 1 });
  /** Leaves the operands' scales to the caller. */
  const elementwise = (operands: View[], apply: (values: string[]) => string) => {
    const views = operands.map((view) => broadcast(view, shape));
    const stored = shape.map((size, axis) => (views.some(({ strides }) => strides[axis]) ? size : 1));
    return viewOf(apply(views.map((view) => laidOut(graph, view, storedShape(view)))), stored, shape);
  };
  const binary = (op: string, operands: View[]) => elementwise(operands, (values) => graph.op(op, values));

  switch (primitive as string) {
    case "stop_gradient":
      return x;
    case "cast":
      if (dtype !== "float32") throw new Error(`Cannot lower the jax-js primitive "cast" to ${dtype}`);
      return x;
    case "transpose":
      return transposed(x, params.perm);
    case "broadcast":
      return broadcast(x, shape, params.axis);
    case "reshape":
      return reshaped(graph, x, shape);
    case "neg":
      return { ...x, scale: -x.scale };
    case "dot":
      return product(graph, x, at(inputs, 1), shape);
    case "mul": {
      const y = at(inputs, 1);
      const scale = x.scale * y.scale;
      if (x.value === one || y.value === one) return { ...broadcast(x.value === one ? y : x, shape), scale };
      return { ...binary("Mul", inputs), scale };
    }
    case "add": {
      if (dtype === "bool") return binary("Max", inputs.map(plain));
      const y = at(inputs, 1);
      if (Math.abs(x.scale) !== Math.abs(y.scale)) return binary("Add", inputs.map(plain));
      return { ...binary(x.scale === y.scale ? "Add" : "Sub", inputs), scale: x.scale };
    }
    case "erfc":
      return unary((value) => graph.op("Sub", [one, graph.op("Erf", [value])]));
    case "reduce": {
      const operands = [laidOut(graph, plain(x)), graph.integers(params.axis)];
      return viewOf(graph.op(REDUCTIONS[params.op]!, operands, { keepdims: 0, noop_with_empty_axes: 1 }), shape);
    }
    case "compare":
      return elementwise(inputs.map(plain), (values) => {
        const op = COMPARISONS[params.op];
        return graph.op("Cast", [op ? graph.op(op, values) : graph.op("Not", [graph.op("Equal", values)])], {
          to: FLOAT,
        });
      });
    case "where":
      return elementwise(inputs.map(plain), (values) =>
        graph.op("Where", [graph.op("Greater", [at(values, 0), graph.scalar(0)]), ...values.slice(1)]),
      );
  }
  if (primitive in UNARY) return unary((value) => graph.op(UNARY[primitive]!, [value]));
  if (primitive in BINARY) return binary(BINARY[primitive]!, inputs.map(plain));
  throw new Error(`Cannot lower the jax-js primitive "${primitive}"`);
}

/** Adds a flattened program to `graph` and returns its results. `argument` is asked only for those that are used. */
export async function lower(
  graph: GraphBuilder,
  { inBinders, eqns, outs }: Jaxpr,
  argument: (index: number) => Promise<string>,
): Promise<string[]> {
  const used = new Set([...eqns.flatMap(({ inputs }) => inputs), ...outs]);
  const views = new Map<Atom, View>();
  for (const [index, binder] of inBinders.entries()) {
    if (used.has(binder)) views.set(binder, viewOf(await argument(index), binder.aval.shape));
  }
  const read = (atom: Atom) =>
    "value" in atom ? { ...viewOf(graph.scalar(1), []), scale: atom.value } : views.get(atom)!;
  for (const equation of eqns) {
    views.set(at(equation.outBinders, 0), lowerEquation(graph, equation, equation.inputs.map(read)));
  }
  return outs.map((atom) => laidOut(graph, unscaled(graph, read(atom))));
}
