import { GainfulError } from "../core/errors.ts";
import { PAGE_BYTES } from "./builds.ts";

/** A cache line. No block starts at 0, which kernels take to mean "none". */
const ALIGNMENT = 64;

/** Hands out blocks of a WASM memory, the lowest that fits first, so that a pass keeps reusing the same few. */
export class Heap {
  readonly memory: WebAssembly.Memory;
  /** In order of address. The last has no end. */
  private readonly gaps = [{ start: ALIGNMENT, end: Infinity }];
  private readonly sizes = new Map<number, number>();
  /** Each growth gives the memory a new buffer object, and those before it stay valid. */
  private readonly buffers = new WeakSet<ArrayBufferLike>();
  private buffer: ArrayBufferLike;

  constructor(memory: WebAssembly.Memory) {
    this.memory = memory;
    this.buffer = memory.buffer;
    this.buffers.add(this.buffer);
  }

  allocate(bytes: number): number {
    const size = Math.ceil(Math.max(bytes, 1) / ALIGNMENT) * ALIGNMENT;
    const index = this.gaps.findIndex(({ start, end }) => end - start >= size);
    const gap = this.gaps[index]!;
    const { start } = gap;
    // Kernels may read a few values past the end of a block.
    if (start + size + ALIGNMENT > this.buffer.byteLength) this.grow(start + size + ALIGNMENT);
    gap.start += size;
    if (gap.start === gap.end) this.gaps.splice(index, 1);
    this.sizes.set(start, size);
    return start;
  }

  free(start: number): void {
    const freed = { start, end: start + this.sizes.get(start)! };
    this.sizes.delete(start);
    let index = this.gaps.findIndex((gap) => gap.start > start);
    if (this.gaps[index]!.start === freed.end) freed.end = this.gaps.splice(index, 1)[0]!.end;
    if (this.gaps[index - 1]?.end === start) freed.start = this.gaps.splice(--index, 1)[0]!.start;
    this.gaps.splice(index, 0, freed);
  }

  /** A new block with a copy of `values`. */
  store({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = this.allocate(byteLength);
    new Uint8Array(this.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.buffer, address, length);
  }

  holds({ buffer }: ArrayBufferView): boolean {
    return this.buffers.has(buffer);
  }

  private grow(bytes: number): void {
    try {
      this.memory.grow(Math.ceil((bytes - this.buffer.byteLength) / PAGE_BYTES));
    } catch (cause) {
      throw new GainfulError("back-end", "The model ran out of memory", cause);
    }
    this.buffer = this.memory.buffer;
    this.buffers.add(this.buffer);
  }
}
