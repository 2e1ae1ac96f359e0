import { at } from "../core/lists.ts";
import { sum } from "../core/numbers.ts";
import type { Kernel } from "./builds.ts";
import type { Team } from "./team.ts";

/** A tensor in the heap. A list of sizes that the graph holds is kept as `shape` alone. */
export interface Value {
  address: number;
  shape: number[];
}

export interface Call {
  team: Team;
  attributes: Record<string, number>;
  /** Makes room for a result. */
  create(...shape: number[]): Value;
}

type Operator = (call: Call, ...inputs: Value[]) => Value | Value[];

/** Outputs in a panel of weights, rows in a tile of activations, and rows in an fp32 strip. See `assembly/`. */
export const [PANEL, TILE, STRIP] = [8, 4, 8];
/** Enough to be worth another thread's claim. */
const VALUES_A_SHARE = 8192;
/** A product over few rows waits for memory, which is read fastest in long runs. Over many, small shares end together. */
const [FEW_ROWS, PANELS_A_SHARE] = [16, 4];

export const sizeOf = (shape: number[]) => shape.reduce((a, b) => a * b, 1);
const widthOf = ({ shape }: Value) => at(shape, -1);
const rowsOf = ({ shape }: Value) => sizeOf(shape.slice(0, -1));

function overRows(team: Team, kernel: Kernel, like: Value, ...args: number[]): void {
  team.run(kernel, rowsOf(like), Math.ceil(VALUES_A_SHARE / widthOf(like)), ...args);
}

/** A kernel that turns each row of `x` into one of the same width. */
function mapRows({ team, create }: Call, kernel: Kernel, x: Value, ...args: number[]): Value {
  const out = create(...x.shape);
  overRows(team, kernel, x, x.address, out.address, widthOf(x), ...args);
  return out;
}

function lookUp(isPacked: boolean): Operator {
  return ({ team, create }, ids, codes, scales) => {
    const out = create(sizeOf(ids.shape), at(codes.shape, isPacked ? 0 : 1));
    overRows(team, "lookUp", out, ids.address, codes.address, scales.address, out.address, widthOf(out), +isPacked);
    return out;
  };
}

const product: Operator = ({ team, create, attributes: { transB = 0, alpha = 1 } }, left, right, plus?: Value) => {
  const [rows, columns] = [rowsOf(left), at(right.shape, transB ? 0 : 1)];
  const out = create(rows, columns);
  if (plus && !widthOf(left)) {
    // An adapter of rank 0 stands for none.
    overRows(team, "copy", out, plus.address, 4 * columns, out.address, 4 * columns, 4 * columns, 0);
    return out;
  }
  const places = [left.address, right.address, plus?.address ?? 0, out.address];
  team.run("product", columns && Math.ceil(rows / STRIP), 1, ...places, rows, widthOf(left), columns, transB, alpha);
  return out;
};

const normalise: Operator = (call, x, scales, shift?: Value) =>
  mapRows(call, "normalise", x, scales.address, shift?.address ?? 0, call.attributes.epsilon!);

/** `keys` gives the arguments of the kernel that say where they and their values lie. */
function attend(
  { team, create }: Call,
  queries: Value,
  [heads, size]: [number, number],
  keys: { past?: Value; present: Value; stride: number; toValue: number; bias?: Value },
): Value {
  const [out, tokens, group] = [create(...queries.shape), rowsOf(queries), widthOf(queries) / heads / size];
  const places = [queries, keys.past, keys.present, keys.bias, out].map((value) => value?.address ?? 0);
  const past = keys.past?.shape[0] ?? 0;
  const sizes = [tokens, past, past + at(keys.present.shape, 0), keys.stride, keys.toValue, heads, group, size];
  team.run("attend", heads * Math.ceil((tokens * group) / STRIP), 1, ...places, ...sizes);
  return out;
}

/** These give their first input another name or shape. Integers stay 32-bit. */
export const VIEWS = new Set(["Identity", "Cast", "Reshape"]);
/** These take their second input, an int8 matrix of [inputs, outputs], in panels. */
export const PACKING = new Set(["DynamicQuantizeMatMul", "MatrixRows"]);

/** Each operator as our graphs use it: `Concat` and `Split` along a matrix's rows, `Gather` of whole rows. */
export const OPERATORS: Record<string, Operator> = {
  Identity: (_, x) => x,
  Cast: (_, x) => x,
  Reshape(_, { address, shape }, sizes) {
    return { address, shape: sizes.shape.map((size) => (size < 0 ? -sizeOf(shape) / sizeOf(sizes.shape) : size)) };
  },
  DynamicQuantizeMatMul({ team, create }, x, codes, scales, _, bias?: Value) {
    const [rows, inputs, outputs] = [rowsOf(x), widthOf(x), widthOf(codes)];
    // The plain build takes 2 bytes for a code.
    const [tiles, terms, out] = [create(rows + TILE, inputs / 2), create(rows, 2), create(rows, outputs)];
    team.run("quantise", rows, TILE, x.address, tiles.address, terms.address, inputs);
    const places = [tiles, terms, codes, scales, bias, out].map((value) => value?.address ?? 0);
    const share = rows > FEW_ROWS ? PANELS_A_SHARE : Math.ceil(outputs / PANEL / (2 * team.size));
    team.run("multiply", outputs / PANEL, share, ...places, rows, inputs, outputs);
    return out;
  },
  MatMul: product,
  Gemm: product,
  TableRows: lookUp(false),
  MatrixRows: lookUp(true),
  Add: (call, x, y) => mapRows(call, "add", x, y.address, y.shape.length > 1 ? 4 * widthOf(x) : 0),
  FastGelu: (call, x) => mapRows(call, "gelu", x),
  Tanh: (call, x) => mapRows(call, "tanh", x),
  Hadamard: (call, x) => mapRows(call, "rotate", x),
  LayerNormalization: normalise,
  SimplifiedLayerNormalization: normalise,
  RotaryEmbedding: (call, x, positions, cos, sin) =>
    mapRows(call, "turn", x, positions.address, cos.address, sin.address, widthOf(cos)),
  Gate({ team, create }, both) {
    const out = create(rowsOf(both), widthOf(both) / 2);
    overRows(team, "gate", both, both.address, out.address, widthOf(out));
    return out;
  },
  Gather({ team, create }, table, ids) {
    const [out, bytes] = [create(sizeOf(ids.shape), widthOf(table)), 4 * widthOf(table)];
    overRows(team, "copy", out, table.address, bytes, out.address, bytes, bytes, ids.address);
    return out;
  },
  Split({ team, create }, x, { shape: widths }) {
    return widths.map((width, i) => {
      const [out, start] = [create(rowsOf(x), width), x.address + 4 * sum(widths.slice(0, i))];
      overRows(team, "copy", out, start, 4 * widthOf(x), out.address, 4 * width, 4 * width, 0);
      return out;
    });
  },
  Concat({ team, create }, ...parts) {
    const widths = parts.map(widthOf);
    const out = create(rowsOf(at(parts, 0)), sum(widths));
    for (const [i, part] of parts.entries()) {
      const [bytes, start] = [4 * widthOf(part), out.address + 4 * sum(widths.slice(0, i))];
      overRows(team, "copy", part, part.address, bytes, start, 4 * widthOf(out), bytes, 0);
    }
    return out;
  },
  Attention(call, queries, present, values, { shape }) {
    const keys = { present, stride: 4 * widthOf(present), toValue: values.address - present.address };
    return attend(call, queries, [at(shape, 1), at(shape, 2)], keys);
  },
  CachedAttention(call, queries, past, present, bias) {
    const [heads, size] = [at(present.shape, 1) / 2, widthOf(present)];
    const keys = { past, present, bias, stride: 8 * heads * size, toValue: 4 * heads * size };
    return attend(call, queries, [heads, size], keys);
  },
};
