/** The runs of ONNX operators in our graphs that one kernel replaces. They follow `src/graphs`. */

/** An operator with patterns for its leading inputs, or a name for the value that stands there. */
export type Pattern = string | [string, ...Pattern[]];

export interface Fusion {
  op: string;
  pattern: Pattern;
  /** The named values that the fused operator takes. */
  inputs: string[];
}

const byHead = (x: string): Pattern => ["Transpose", ["Reshape", x, "heads"]];
const merged = (shares: Pattern, values: Pattern): Pattern => ["MatMul", ["Softmax", shares], values];
const dequantised = (codes: Pattern): Pattern => ["Mul", ["Cast", codes], ["Reshape", ["Gather", "scales"]]];
const cached: Pattern = ["Split", ["Transpose", ["Concat", "past", "present"]]];

export const FUSIONS: Fusion[] = [
  {
    op: "DynamicQuantizeMatMul",
    pattern: ["Mul", ["MatMulIntegerToFloat", ["QuantizeLinear", ["Div", "x"]], "codes", "step", "scales"]],
    inputs: ["x", "codes", "scales"],
  },
  { op: "Hadamard", pattern: ["Reshape", ["MatMul", ["Reshape", "x"], "hadamard"]], inputs: ["x"] },
  { op: "TableRows", pattern: dequantised(["Gather", "codes", "ids"]), inputs: ["ids", "codes", "scales"] },
  {
    op: "MatrixRows",
    pattern: dequantised(["Transpose", ["Gather", "codes", "ids"]]),
    inputs: ["ids", "codes", "scales"],
  },
  { op: "Gemm", pattern: ["Add", "plus", ["MatMul", "left", "right"]], inputs: ["left", "right", "plus"] },
  { op: "Gate", pattern: ["Mul", ["QuickGelu", ["Split", "both"]], ["Split", "both"]], inputs: ["both"] },
  {
    op: "Attention",
    pattern: ["Transpose", merged(["MatMul", byHead("queries"), ["Transpose", byHead("keys")]], byHead("values"))],
    inputs: ["queries", "keys", "values", "heads"],
  },
  {
    op: "CachedAttention",
    pattern: [
      "Transpose",
      ["Reshape", merged(["Add", ["MatMul", ["Reshape", byHead("queries")], ["Transpose", cached]], "bias"], cached)],
    ],
    inputs: ["queries", "past", "present", "bias"],
  },
];
