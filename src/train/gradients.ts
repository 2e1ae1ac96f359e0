import { makeJaxpr, type numpy as np, valueAndGrad } from "@jax-js/jax";
import { at } from "../core/lists.ts";
import type { Gradients, Tensors } from "../core/models.ts";
import { GraphBuilder } from "../graphs/builder.ts";
import type { OpenGraph, Session } from "../models/session.ts";
import { lower } from "./lower.ts";

export type Arrays = Record<string, np.Array>;

/** All that tracing reads of an argument. A class, because jax-js takes a plain object for a tree of arguments. */
class Placeholder {
  readonly dtype = "float32";
  readonly weakType = false;
  constructor(readonly shape: number[]) {}
}

function placeholders(tensors: Tensors): Arrays {
  return Object.fromEntries(
    Object.entries(tensors).map(([name, { shape }]) => [name, new Placeholder(shape)]),
  ) as never;
}

/**
 * Has jax-js differentiate `loss` with respect to `trained`, and ONNX Runtime run the result, several times faster than
 * jax-js would. The values of `like.fixed` are built in. Of the other two, only the names and shapes count.
 * `loss` needs `.ref` to use an array twice, but its arrays hold no data, so it need not dispose of any.
 */
export async function compileGradients(
  open: OpenGraph,
  loss: (trained: Arrays, fixed: Arrays, batch: Arrays) => np.Array,
  like: { trained: Tensors; fixed: Tensors; batch: Tensors },
): Promise<Gradients> {
  const { jaxpr: traced } = makeJaxpr((trained: Arrays, fixed: Arrays, batch: Arrays) =>
    valueAndGrad((varied: Arrays) => loss(varied, fixed, batch))(trained),
  )(placeholders(like.trained), placeholders(like.fixed), placeholders(like.batch));

  const pieces: { bytes: Uint8Array; position: number }[] = [];
  const graph = new GraphBuilder(async (bytes, position) => void pieces.push({ bytes, position }));
  const inputs = (group: "trained" | "batch") =>
    Object.entries(like[group]).map(
      ([name, { shape }]) =>
        async () =>
          graph.input(`${group}/${name}`, "float", shape),
    );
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
  graph.output("loss", at(results, 0));
  for (const [i, name] of names.entries()) graph.output(`gradient/${name}`, at(results, i + 1));

  // ONNX Runtime refuses an empty file of weights.
  const weights = new Uint8Array(Math.max(1, ...pieces.map(({ bytes, position }) => position + bytes.length)));
  for (const { bytes, position } of pieces) weights.set(bytes, position);
  return gradientsOf(await open(graph.finish(), weights), names);
}

/** Apart from `compileGradients`, so that the closure does not keep the trace and the weights alive. */
function gradientsOf(session: Session, names: string[]): Gradients {
  const feeds = (group: string, tensors: Tensors) =>
    Object.entries(tensors).map(([name, { data, shape }]) => [`${group}/${name}`, { data, dims: shape }]);
  return async (trained, batch) => {
    const outputs = await session(Object.fromEntries([...feeds("trained", trained), ...feeds("batch", batch)]));
    const gradients = Object.fromEntries(names.map((name) => [name, outputs[`gradient/${name}`]!]));
    return { loss: at(outputs.loss!, 0), gradients };
  };
}
