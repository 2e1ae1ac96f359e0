import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";
import { at } from "../core/lists.ts";

/** The file beside a graph that holds its weights. */
export const WEIGHTS_FILE = "weights.bin";
export const { FLOAT, INT64 } = DataType;

const MICROSOFT = "com.microsoft";
const MICROSOFT_OPS = new Set([
  "DynamicQuantizeMatMul",
  "FastGelu",
  "FusedMatMul",
  "MatMulIntegerToFloat",
  "QuickGelu",
  "RotaryEmbedding",
]);

type Values = Float32Array | Int8Array | Uint8Array | BigInt64Array;
type Attributes = Record<string, number | number[] | { float: number }>;
export type WeightSink = (bytes: Uint8Array, position: number) => Promise<void>;

function dataType(values: Values): DataType {
  if (values instanceof Float32Array) return DataType.FLOAT;
  if (values instanceof Int8Array) return DataType.INT8;
  return values instanceof Uint8Array ? DataType.UINT8 : DataType.INT64;
}

function attribute([name, value]: [string, Attributes[string]]) {
  if (typeof value === "number") return { name, type: AttributeType.INT, i: BigInt(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

function bytesOf(values: Values): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

export function valueInfo(name: string, type: "float" | "int", shape?: (number | string)[]) {
  const dim = shape?.map((size) => ({
    value:
      typeof size === "number"
        ? { case: "dimValue" as const, value: BigInt(size) }
        : { case: "dimParam" as const, value: size },
  }));
  const value = { elemType: type === "float" ? FLOAT : DataType.INT32, shape: dim && { dim } };
  return { name, type: { value: { case: "tensorType" as const, value } } };
}

/** Builds an ONNX graph. Values are known by name. Weights go to `sink` as they come and are not kept. */
export class GraphBuilder {
  private readonly sink: WeightSink;
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly tensors: MessageInitShape<typeof TensorProtoSchema>[] = [];
  private readonly inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly constants = new Map<string, string>();
  private count = 0;
  private written = 0;

  constructor(sink: WeightSink) {
    this.sink = sink;
  }

  input(name: string, type: "float" | "int", shape: (number | string)[]): string {
    this.inputs.push(valueInfo(name, type, shape));
    return name;
  }

  output(name: string, source: string): void {
    this.nodes.push({ opType: "Identity", input: [source], output: [name] });
    this.outputs.push(valueInfo(name, "float"));
  }

  op(opType: string, input: string[], attributes: Attributes = {}): string {
    return at(this.node(opType, input, attributes, 1), 0);
  }

  reshape(x: string, ...shape: number[]): string {
    return this.op("Reshape", [x, this.integers(shape)]);
  }

  transpose(x: string, ...perm: number[]): string {
    return this.op("Transpose", [x], { perm });
  }

  split<const Sizes extends number[]>(x: string, axis: number, sizes: Sizes): { [K in keyof Sizes]: string } {
    return this.node("Split", [x, this.integers(sizes)], { axis }, sizes.length) as { [K in keyof Sizes]: string };
  }

  integers(values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt), [values.length]);
  }

  scalar(value: number): string {
    return this.constant(Float32Array.of(value), []);
  }

  /** A small tensor, kept in the graph itself and shared by all who ask for the same. */
  constant(values: Values, shape: number[]): string {
    const key = `${dataType(values)}/${shape}/${values}`;
    const name = this.constants.get(key) ?? this.tensor(values, shape, { rawData: bytesOf(values) });
    this.constants.set(key, name);
    return name;
  }

  async weight({ data, shape }: { data: Values; shape: number[] }): Promise<string> {
    const offset = Math.ceil(this.written / 64) * 64;
    this.written = offset + data.byteLength;
    await this.sink(bytesOf(data), offset);
    const place = { location: WEIGHTS_FILE, offset, length: data.byteLength };
    const externalData = Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
    return this.tensor(data, shape, { dataLocation: DataLocation.EXTERNAL, externalData });
  }

  finish(): Uint8Array {
    const model = create(ModelProtoSchema, {
      irVersion: 10n,
      opsetImport: [
        { domain: "", version: 21n },
        { domain: MICROSOFT, version: 1n },
      ],
      graph: { name: "gainful", node: this.nodes, initializer: this.tensors, input: this.inputs, output: this.outputs },
    });
    return toBinary(ModelProtoSchema, model);
  }

  private node(opType: string, input: string[], attributes: Attributes, outputs: number): string[] {
    const output = Array.from({ length: outputs }, () => `v${this.count++}`);
    const domain = MICROSOFT_OPS.has(opType) ? MICROSOFT : "";
    this.nodes.push({ opType, domain, input, output, attribute: Object.entries(attributes).map(attribute) });
    return output;
  }

  private tensor(values: Values, shape: number[], place: object): string {
    const name = `w${this.count++}`;
    this.tensors.push({ name, dataType: dataType(values), dims: shape.map(BigInt), ...place });
    return name;
  }
}
