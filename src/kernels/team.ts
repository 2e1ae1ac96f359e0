import { GainfulError } from "../core/errors.ts";
import { instantiate, KERNELS, type Kernel, type Kernels } from "./builds.ts";
import type { Heap } from "./heap.ts";

/** Attention needs 36 bytes of it for each key, so this is enough for 50,000. */
const SCRATCH_BYTES = 2 << 20;
/**
 * A thread looks at the board this many times before it sleeps. That outlasts the usual wait, which waking would add
 * to, and soon frees the core for a team-mate that another program has pushed off its own.
 */
const SPINS = 20_000;

/** Places on the board. The two counters have a cache line each. */
const [UNCLAIMED, UNFINISHED, FAILED, BOARD_SIZE] = [0, 16, 17, 32];
/** A job is a kernel's number, the count of items, the items in a share, and then the kernel's own arguments. */
const JOB_SIZE = 24;

/** What a thread needs in order to join a team. */
export interface Membership {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  board: number;
  scratch: number;
}

class Member {
  protected readonly kernels: Kernels;
  protected readonly board: Int32Array;
  protected readonly job: Float64Array;

  constructor({ module, memory, board, scratch }: Membership) {
    this.kernels = instantiate(module, memory)!;
    this.kernels.useScratch(scratch);
    this.board = new Int32Array(memory.buffer, board, BOARD_SIZE);
    this.job = new Float64Array(memory.buffer, board + this.board.byteLength, JOB_SIZE);
  }

  /** Does one share of the job, if any is left. A job cannot be replaced while a claimed share is unfinished. */
  protected takeShare(): boolean {
    const { board, job } = this;
    const left = Atomics.load(board, UNCLAIMED);
    if (!left) return false;
    if (Atomics.compareExchange(board, UNCLAIMED, left, left - 1) !== left) return true;
    const [count, share] = [job[1]!, job[2]!];
    const from = (Math.ceil(count / share) - left) * share;
    const args = [from, Math.min(from + share, count)];
    for (let i = 3; i < JOB_SIZE; i++) args.push(job[i]!);
    try {
      this.kernels[KERNELS[job[0]!]!](...args);
    } catch {
      Atomics.store(board, FAILED, 1);
    }
    if (Atomics.sub(board, UNFINISHED, 1) === 1) Atomics.notify(board, UNFINISHED);
    return true;
  }
}

export class Helper extends Member {
  /** Takes over its thread for good. */
  work(): never {
    for (;;) {
      for (let idle = 0; idle < SPINS; idle++) if (this.takeShare()) idle = 0;
      Atomics.wait(this.board, UNCLAIMED, 0);
    }
  }
}

/** Runs kernels, in a worker. Threads take shares as they become free, so a slow core or a late helper holds little up. */
export class Team extends Member {
  readonly heap: Heap;
  private readonly membership: Membership;
  /** How many threads it has. */
  size = 1;

  constructor(module: WebAssembly.Module, heap: Heap) {
    const board = heap.store(new Uint8Array(4 * BOARD_SIZE + 8 * JOB_SIZE));
    const membership = { module, memory: heap.memory, board, scratch: heap.allocate(SCRATCH_BYTES) };
    super(membership);
    this.heap = heap;
    this.membership = membership;
  }

  /** For a `Helper` in another thread. */
  recruit(): Membership {
    this.size++;
    return { ...this.membership, scratch: this.heap.allocate(SCRATCH_BYTES) };
  }

  /** Runs a kernel over `count` items, `share` at a time. */
  run(kernel: Kernel, count: number, share: number, ...args: number[]): void {
    const { board } = this;
    if (this.size === 1 || count <= share) {
      for (let from = 0; from < count; from += share)
        this.kernels[kernel](from, Math.min(from + share, count), ...args);
      return;
    }
    this.job.set([KERNELS.indexOf(kernel), count, share, ...args]);
    Atomics.store(board, UNFINISHED, Math.ceil(count / share));
    Atomics.store(board, UNCLAIMED, Math.ceil(count / share));
    Atomics.notify(board, UNCLAIMED);
    while (this.takeShare());
    for (let idle = 0, left: number; (left = Atomics.load(board, UNFINISHED)); idle++) {
      if (idle > SPINS) Atomics.wait(board, UNFINISHED, left);
    }
    if (Atomics.exchange(board, FAILED, 0)) throw new GainfulError("back-end", `The kernel ${kernel} failed`);
  }
}
