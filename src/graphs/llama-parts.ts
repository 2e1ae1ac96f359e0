/** Finds the parts of a graph that `buildLlama` wrote, so that adapting and training need no download and no conversion. */
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { ModelProtoSchema, type NodeProto, NodeProtoSchema, ValueInfoProtoSchema } from "onnx-buf";
import { at } from "../core/lists.ts";
import type { Tensor } from "../core/models.ts";
import { INT64, valueInfo } from "./builder.ts";
import { FUSED, firstAdaptedLayer, inputNames } from "./lora.ts";
import { rotate } from "./matrices.ts";

/** The output that holds what the last frozen layer gives for each new token. */
export const FROZEN_STATES = "frozen";

function parse(bytes: Uint8Array) {
  const model = fromBinary(ModelProtoSchema, bytes);
  const graph = model.graph!;
  const stored = new Map(graph.initializer.map((tensor) => [tensor.name, tensor]));
  const makers = new Map(graph.node.map((node) => [at(node.output, 0), node]));
  const userOf = ({ output }: NodeProto) => graph.node.find(({ input }) => input[0] === output[0]);
  const all = (type: string) => graph.node.filter(({ opType }) => opType === type);
  /** Four for each layer, in the order of `FUSED`, and then the vocabulary's. */
  const products = all("MatMulIntegerToFloat");
  /** Two for each layer, and then the last. */
  const norms = all("SimplifiedLayerNormalization");
  return { model, graph, stored, makers, userOf, all, products, norms, layers: norms.length >> 1 };
}

/** The same graph, with inputs for the factors that are added to the upper layers' matrices. Rank 0 adds nothing. */
export function withAdapterInputs(bytes: Uint8Array): Uint8Array {
  const { model, graph, makers, userOf, products, norms, layers } = parse(bytes);
  /** New nodes, by the node that they follow. */
  const added = new Map<NodeProto, NodeProto[]>();
  const node = (opType: string, input: string[], output: string) =>
    create(NodeProtoSchema, { opType, input, output: [output] });
  for (let layer = firstAdaptedLayer(layers); layer < layers; layer++) {
    for (const place of FUSED.keys()) {
      const product = at(products, layer * FUSED.length + place);
      // Back through rounding, scaling and the three nodes of the rotation.
      let x = at(product.input, 0);
      for (let step = 0; step < 5; step++) x = at(makers.get(x)!.input, 0);
      const last = userOf(product)!;
      const { a, b } = inputNames(layer, place);
      for (const name of [a, b])
        graph.input.push(create(ValueInfoProtoSchema, valueInfo(name, "float", [`${name}/rows`, `${name}/columns`])));
      added.set(last, [
        node("MatMul", [x, a], `${a}/product`),
        node("MatMul", [`${a}/product`, b], `${b}/product`),
        node("Add", [`${b}/base`, `${b}/product`], at(last.output, 0)),
      ]);
      last.output = [`${b}/base`];
    }
  }
  graph.node = graph.node.flatMap((one) => [one, ...(added.get(one) ?? [])]);
  graph.node.push(node("Identity", [at(at(norms, 2 * firstAdaptedLayer(layers)).input, 0)], FROZEN_STATES));
  graph.output.push(create(ValueInfoProtoSchema, valueInfo(FROZEN_STATES, "float")));
  return toBinary(ModelProtoSchema, model);
}

/**
 * The same graph, with the shapes that it reshapes to declared as optional inputs, and so unknown until it runs. Otherwise
 * ONNX Runtime spends seconds on opening it, comparing each buffer's shape with all the earlier ones to find none alike.
 */
export function withOpenShapes(bytes: Uint8Array): Uint8Array {
  const { model, graph, all } = parse(bytes);
  const type = { value: { case: "tensorType", value: { elemType: INT64 } } } as const;
  for (const name of new Set(all("Reshape").map(({ input }) => at(input, 1))))
    graph.input.push(create(ValueInfoProtoSchema, { name, type }));
  return toBinary(ModelProtoSchema, model);
}

export interface StoredMatrix {
  /** Some of its rows, [outputs, inputs], with the rounding that the graph has and without the rotation. */
  rows(outputs: number[]): Tensor;
  bias?: Float32Array;
}

/** Reads weights back from a converted model. Places count as in `parse`, and from the end if they are negative. */
export function storedWeights(bytes: Uint8Array, file: Blob) {
  const { stored, userOf, products, norms } = parse(bytes);
  const read = (name: string) => {
    const entry = (wanted: string) => Number(stored.get(name)!.externalData.find(({ key }) => key === wanted)!.value);
    return file.slice(entry("offset"), entry("offset") + entry("length")).arrayBuffer();
  };
  return {
    norm: async (place: number) => new Float32Array(await read(at(at(norms, place).input, 1))),
    async matrix(place: number): Promise<StoredMatrix> {
      const product = at(products, place);
      const codes = new Int8Array(await read(at(product.input, 1)));
      const scales = new Float32Array(await read(at(product.input, 3)));
      const next = userOf(userOf(product)!);
      const hasBias = next?.opType === "Add" && stored.has(at(next.input, 1));
      const width = codes.length / scales.length;
      return {
        bias: hasBias ? new Float32Array(await read(at(next.input, 1))) : undefined,
        rows(outputs) {
          const data = new Float32Array(outputs.length * width);
          for (let i = 0; i < width; i++) {
            for (let row = 0; row < outputs.length; row++)
              data[row * width + i] = codes[i * scales.length + outputs[row]!]! * scales[outputs[row]!]!;
          }
          return { data: rotate(data), shape: [outputs.length, width] };
        },
      };
    },
  };
}
