import { makeJaxpr, type numpy as np, valueAndGrad } from "@jax-js/jax";
import { at } from "../core/lists.ts";
import type { Gradients, Tensors } from "../core/models.ts";
import { feedsOf, type OpenGraph, type Session } from "../models/session.ts";
import { lower } from "./lower.ts";
import { VaryingGraph } from "./sizes.ts";

export type Arrays = Record<string, np.Array>;

/** All that tracing reads of an argument. A class, because jax-js takes a plain object for a tree of arguments. */
class Placeholder {
  readonly shape: number[];
  readonly dtype = "float32";
  readonly weakType = false;
  constructor(shape: number[]) {
    this.shape = shape;
  }
}

type Shapes = Record<string, { shape: number[] }>;

function placeholders(tensors: Shapes): Arrays {
  return Object.fromEntries(
    Object.entries(tensors).map(([name, { shape }]) => [name, new Placeholder(shape)]),
  ) as never;
}

/**
 * Has jax-js differentiate `loss` with respect to `trained`, and ONNX Runtime run the result, several times faster than
 * jax-js would. The values of `like.fixed` are built in. Of the other two, only the names and shapes count,
 * and a size in `VARYING` stands for any. `loss` may give other values to be returned with it.
 * `loss` needs `.ref` to use an array twice, but its arrays hold no data, so it need not dispose of any.
 */
export async function compileGradients(
  open: OpenGraph,
  loss: (trained: Arrays, fixed: Arrays, batch: Arrays) => np.Array | [np.Array, Arrays],
  like: { trained: Shapes; fixed: Tensors; batch: Shapes },
): Promise<Gradients> {
  let others: string[] = [];
  const { jaxpr: traced } = makeJaxpr((trained: Arrays, fixed: Arrays, batch: Arrays) => {
    const withOthers = (varied: Arrays): [np.Array, Arrays] => {
      const result = loss(varied, fixed, batch);
      others = Array.isArray(result) ? Object.keys(result[1]) : [];
      return Array.isArray(result) ? result : [result, {}];
    };
    return valueAndGrad(withOthers, { hasAux: true })(trained);
  })(placeholders(like.trained), placeholders(like.fixed), placeholders(like.batch));

  const pieces: { bytes: Uint8Array; position: number }[] = [];
  const graph = new VaryingGraph(async (bytes, position) => void pieces.push({ bytes, position }));
  const inputs = (group: "trained" | "batch") =>
    Object.entries(like[group]).map(([name, { shape }]) => {
      const input = graph.varyingInput(`${group}/${name}`, shape);
      return async () => input;
    });
  const sources = [
    ...(traced.consts as np.Array[]).map(
      (array) => async () => graph.weight({ data: Float32Array.from(await array.ref.data()), shape: array.shape }),
    ),
    ...inputs("trained"),
    ...Object.values(like.fixed).map((tensor) => () => graph.weight(tensor)),
    ...inputs("batch"),
  ];
  const program = traced.jaxpr.flatten().simplify();
  const results = await lower(graph, program, (index) => at(sources, index)()).finally(() => traced.dispose());
  const names = Object.keys(like.trained);
  const outputs = ["loss", ...others, ...names.map((name) => `gradient/${name}`)];
  for (const [i, name] of outputs.entries()) graph.output(name, at(results, i));

  // ONNX Runtime refuses an empty file of weights.
  const weights = new Uint8Array(Math.max(1, ...pieces.map(({ bytes, position }) => position + bytes.length)));
  for (const { bytes, position } of pieces) weights.set(bytes, position);
  return gradientsOf(await open(graph.finish(), weights), names, others);
}

/** Apart from `compileGradients`, so that the closure does not keep the trace and the weights alive. */
function gradientsOf(session: Session, names: string[], others: string[]): Gradients {
  return async (trained, batch) => {
    const outputs = await session({ ...feedsOf(trained, "trained/"), ...feedsOf(batch, "batch/") });
    const named = (keys: string[], prefix = "") => Object.fromEntries(keys.map((key) => [key, outputs[prefix + key]!]));
    return { loss: at(outputs.loss!, 0), gradients: named(names, "gradient/"), others: named(others) };
  };
}
