import { fromBinary } from "@bufbuild/protobuf";
import { TensorProto_DataType as DataType, ModelProtoSchema, type TensorProto } from "onnx-buf";
import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { FileReader } from "../core/storage.ts";
import { type Call, OPERATORS, PACKING, PANEL, sizeOf, type Value, VIEWS } from "./operators.ts";
import { planSteps, type Step } from "./plan.ts";
import type { Team } from "./team.ts";

type Feeds = Record<string, { data: Float32Array | Int32Array; dims: number[] }>;

async function loadTensor(team: Team, tensor: TensorProto, weights: FileReader, inPanels: boolean): Promise<Value> {
  const { heap } = team;
  if (tensor.dataType === DataType.INT64) {
    return { address: 0, shape: Array.from(new BigInt64Array(Uint8Array.from(tensor.rawData).buffer), Number) };
  }
  const place = Object.fromEntries(tensor.externalData.map(({ key, value }) => [key, Number(value)]));
  const { offset = 0, length = 0 } = place;
  const load = async () => {
    if (!length) return heap.store(tensor.rawData);
    const address = heap.allocate(length);
    if ((await weights.read(new Uint8Array(heap.memory.buffer, address, length), offset)) === length) return address;
    throw new GainfulError("model", "The converted weights are cut short.");
  };
  const shape = tensor.dims.map(Number);
  if (!inPanels) return { address: await load(), shape };
  const [inputs, outputs] = [at(shape, 0), at(shape, 1)];
  if (inputs % PANEL || outputs % PANEL) {
    throw new GainfulError("model", `A layer is ${inputs} by ${outputs}. Both must be multiples of ${PANEL}.`);
  }
  const [address, matrix] = [heap.allocate((inputs + 4) * outputs), await load()];
  team.run("pack", outputs / PANEL, 64, matrix, address, inputs, outputs);
  heap.free(matrix);
  return { address, shape };
}

/** For each step, the values whose memory nothing later reads. */
function lastUses(steps: Step[], outputs: string[]): string[][] {
  const [owners, last] = [new Map<string, string>(), new Map<string, number>()];
  const ownerOf = (name: string) => owners.get(name) ?? name;
  for (const [i, step] of steps.entries()) {
    if (VIEWS.has(step.op)) owners.set(at(step.outputs, 0), ownerOf(at(step.inputs, 0)));
    for (const name of step.inputs) last.set(ownerOf(name), i);
  }
  for (const name of outputs) last.delete(ownerOf(name));
  const ending = steps.map((): string[] => []);
  for (const [name, i] of last) at(ending, i).push(name);
  return ending;
}

/** Loads one of our int8 ONNX graphs, and returns a function that runs it. A feed that lies in the heap is not copied. */
export async function openProgram(team: Team, model: Uint8Array, weights: FileReader) {
  const { heap } = team;
  const graph = fromBinary(ModelProtoSchema, model).graph!;
  const steps = planSteps(graph);
  const unknown = steps.find(({ op }) => !OPERATORS[op]);
  if (unknown) throw new GainfulError("back-end", `There is no kernel for ${unknown.op}`);
  const used = new Set(steps.flatMap(({ inputs }) => inputs));
  const packed = new Set(steps.filter(({ op }) => PACKING.has(op)).map(({ inputs }) => inputs[1]));
  const values = new Map<string, Value>();
  for (const tensor of graph.initializer.filter(({ name }) => used.has(name))) {
    values.set(tensor.name, await loadTensor(team, tensor, weights, packed.has(tensor.name)));
  }
  const [inputs, outputs] = [graph.input, graph.output].map((list) => list.map(({ name }) => name));
  const ending = lastUses(steps, outputs!);

  return (feeds: Feeds): Record<string, Float32Array> => {
    const owned = new Set<number>();
    const release = (address: number) => owned.delete(address) && heap.free(address);
    let created: number[] = [];
    const create: Call["create"] = (...shape) => {
      const address = heap.allocate(4 * sizeOf(shape));
      owned.add(address);
      created.push(address);
      return { address, shape };
    };
    try {
      for (const name of new Set(inputs)) {
        const { data, dims } = feeds[name]!;
        const address = heap.holds(data) ? data.byteOffset : heap.store(data);
        if (!heap.holds(data)) owned.add(address);
        values.set(name, { address, shape: dims });
      }
      for (const [i, step] of steps.entries()) {
        created = [];
        const given = step.inputs.map((name) => values.get(name)!);
        const results = [OPERATORS[step.op]!({ team, create, attributes: step.attributes }, ...given)].flat();
        for (const [j, name] of step.outputs.entries()) values.set(name, at(results, j));
        for (const address of created) if (!results.some((result) => result.address === address)) release(address);
        for (const name of at(ending, i)) release(values.get(name)?.address ?? 0);
      }
      const read = ({ address, shape }: Value) => heap.floats(address, sizeOf(shape)).slice();
      return Object.fromEntries(outputs!.map((name) => [name, read(values.get(name)!)]));
    } finally {
      for (const address of owned) release(address);
    }
  };
}
