import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { Tensor } from "../core/models.ts";
import { FLOAT, type GraphBuilder } from "./builder.ts";
import { quantiseRows, ROTATION_BLOCK, rotate, transposed } from "./matrices.ts";

/**
 * `int8` scales a whole input at once: the fastest, and accurate enough for small encoders.
 * `rotated-int8` scales each token, so a result does not depend on how a prompt was split.
 */
export type Precision = "fp32" | "int8" | "rotated-int8";

/** A stored weight matrix of [outputs, inputs]. */
export interface Matrix {
  /** [tokens, inputs] to [tokens, outputs]. */
  apply(x: string, bias?: string): string;
  /** The matrix's own rows, for tied embeddings. */
  rows(ids: string): string;
}

function addBias(graph: GraphBuilder, x: string, bias: string | undefined): string {
  return bias ? graph.op("Add", [x, bias]) : x;
}

function rotation(graph: GraphBuilder, x: string, width: number): string {
  const identity = Float32Array.from({ length: ROTATION_BLOCK ** 2 }, (_, i) => +(i % (ROTATION_BLOCK + 1) === 0));
  const hadamard = graph.constant(rotate(identity), [ROTATION_BLOCK, ROTATION_BLOCK]);
  return graph.reshape(graph.op("MatMul", [graph.reshape(x, -1, ROTATION_BLOCK), hadamard]), -1, width);
}

function columns(graph: GraphBuilder, matrix: string, ids: string): string {
  return graph.transpose(graph.op("Gather", [matrix, ids], { axis: 1 }), 1, 0);
}

function dequantise(graph: GraphBuilder, codes: string, scales: string, ids: string): string {
  const rowScales = graph.reshape(graph.op("Gather", [scales, ids]), -1, 1);
  return graph.op("Mul", [graph.op("Cast", [codes], { to: FLOAT }), rowScales]);
}

/** Stores `weight`, which it may overwrite. */
export async function storeMatrix(graph: GraphBuilder, weight: Tensor, precision: Precision): Promise<Matrix> {
  if (precision === "fp32") {
    const matrix = await graph.weight(transposed(weight));
    return {
      apply: (x, bias) => addBias(graph, graph.op("MatMul", [x, matrix]), bias),
      rows: (ids) => columns(graph, matrix, ids),
    };
  }
  const width = at(weight.shape, 1);
  if (precision === "rotated-int8") {
    if (width % ROTATION_BLOCK) {
      throw new GainfulError("model", `A layer is ${width} wide. Use a model whose widths are multiples of 64.`);
    }
    rotate(weight.data);
  }
  const quantised = quantiseRows(weight);
  const codes = await graph.weight(transposed(quantised.codes));
  const scales = await graph.weight(quantised.scales);
  const rows = (ids: string) => dequantise(graph, columns(graph, codes, ids), scales, ids);
  if (precision === "int8") {
    return { apply: (x, bias = "") => graph.op("DynamicQuantizeMatMul", [x, codes, scales, "", bias]), rows };
  }
  return {
    apply(x, bias) {
      const rotated = rotation(graph, x, width);
      const peak = graph.op("ReduceMax", [graph.op("Abs", [rotated]), graph.integers([1])]);
      const largest = graph.op("Add", [peak, graph.scalar(1e-12)]);
      const [step, zero] = [graph.scalar(1 / 127), graph.constant(Uint8Array.of(128), [])];
      const bytes = graph.op("QuantizeLinear", [graph.op("Div", [rotated, largest]), step, zero]);
      const product = graph.op("MatMulIntegerToFloat", [bytes, codes, step, scales, zero]);
      return addBias(graph, graph.op("Mul", [product, largest]), bias);
    },
    rows: (ids) => rotation(graph, rows(ids), width),
  };
}

/** Looks `ids` up in a table that is used for nothing else. */
export async function lookUp(graph: GraphBuilder, table: Tensor, ids: string, precision: Precision): Promise<string> {
  if (precision === "fp32") return graph.op("Gather", [await graph.weight(table), ids]);
  const { codes, scales } = quantiseRows(table);
  return dequantise(graph, graph.op("Gather", [await graph.weight(codes), ids]), await graph.weight(scales), ids);
}
