import * as v from "valibot";
import { GainfulError } from "../core/errors.ts";
import type { Tensor, Tensors } from "../core/models.ts";
import { sum } from "../core/numbers.ts";

/** Named tensors, read one at a time so that a model is never whole in memory. */
export interface Weights {
  names: string[];
  read(name: string): Promise<Tensor>;
}

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Header = v.objectWithRest(
  { __metadata__: v.optional(v.unknown()) },
  v.object({ dtype: v.string(), shape: v.array(Count), data_offsets: v.tuple([Count, Count]) }),
);

function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const magnitude = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits & 0x8000 ? -magnitude : magnitude;
}

const DECODERS: Record<string, (bytes: ArrayBuffer) => Float32Array> = {
  F32: (bytes) => new Float32Array(bytes),
  F16: (bytes) => new Float32Array(new Uint16Array(bytes)).map(fromHalf),
  BF16: (bytes) => {
    const halves = new Uint16Array(bytes);
    const words = new Int32Array(halves.length);
    for (let i = 0; i < words.length; i++) words[i] = halves[i]! << 16;
    return new Float32Array(words.buffer);
  },
};

function damaged(detail: string, cause?: unknown): GainfulError {
  return new GainfulError("model", `The weights cannot be used: ${detail}.`, cause);
}

async function readHeader(file: Blob) {
  try {
    const length = Number(new DataView(await file.slice(0, 8).arrayBuffer()).getBigUint64(0, true));
    if (length > Math.min(file.size, 1e8)) throw new RangeError("Header too long");
    const { __metadata__, ...entries } = v.parse(Header, JSON.parse(await file.slice(8, 8 + length).text()));
    return { entries: new Map(Object.entries(entries)), base: 8 + length };
  } catch (cause) {
    throw damaged("this is not a safetensors file", cause);
  }
}

export async function readSafetensors(file: Blob): Promise<Weights> {
  const { entries, base } = await readHeader(file);
  // Tensors that overlapped could take many times the file's size in memory.
  const claimed = sum(Array.from(entries.values(), ({ data_offsets: [start, end] }) => Math.abs(end - start)));
  if (claimed > file.size - base) throw damaged("the file is cut short");
  return {
    names: [...entries.keys()],
    async read(name) {
      const entry = entries.get(name);
      if (!entry) throw damaged(`there is no tensor named ${name}`);
      const decode = Object.hasOwn(DECODERS, entry.dtype) && DECODERS[entry.dtype];
      if (!decode) throw damaged(`${name} is stored as ${entry.dtype}, not F32, F16 or BF16`);
      const [start, end] = entry.data_offsets;
      const bytes = await file.slice(base + start, base + end).arrayBuffer();
      const count = entry.shape.reduce((a, b) => a * b, 1);
      if (bytes.byteLength !== count * (entry.dtype === "F32" ? 4 : 2)) throw damaged(`${name} is cut short`);
      return { shape: entry.shape, data: decode(bytes) };
    },
  };
}

export function writeSafetensors(tensors: Tensors): Blob {
  let offset = 0;
  const entries = Object.entries(tensors).map(([name, { shape, data }]) => {
    offset += data.byteLength;
    return [name, { dtype: "F32", shape, data_offsets: [offset - data.byteLength, offset] }];
  });
  const header = new TextEncoder().encode(JSON.stringify(Object.fromEntries(entries)));
  const padding = " ".repeat(-header.length & 7);
  const length = BigUint64Array.of(BigInt(header.length + padding.length));
  return new Blob([length, header, padding, ...Object.values(tensors).map(({ data }) => data.slice())]);
}
