/** `relaxed` multiplies bytes in one instruction. `plain` gives the same sums on any processor, in about twice the time. */
export type Build = "relaxed" | "plain";

export const PAGE_BYTES = 1 << 16;
/** 2 GiB, so that an address is never negative as a 32-bit number. */
export const MOST_PAGES = 1 << 15;

/** Each takes the first item to work on and the one to stop before, and then what `assembly/` says. */
export const KERNELS = [
  "add",
  "attend",
  "copy",
  "gate",
  "gelu",
  "lookUp",
  "multiply",
  "normalise",
  "pack",
  "product",
  "quantise",
  "rotate",
  "tanh",
  "turn",
] as const;
export type Kernel = (typeof KERNELS)[number];
export type Kernels = Record<Kernel | "useScratch" | "calibrate", (...args: number[]) => number>;

export function createMemory(): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
}

/** One thread's kernels. Nothing, if this processor gets the build's products wrong. */
export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels | undefined {
  const kernels = new WebAssembly.Instance(module, { env: { memory } }).exports as Kernels;
  // The largest weight times the largest code, passed in so that no compiler works the answer out by other rules.
  return kernels.calibrate(127, -1) ? kernels : undefined;
}

/** The fastest build that is right here. */
export async function chooseBuild(binaries: Record<Build, BufferSource>, memory: WebAssembly.Memory) {
  const relaxed = WebAssembly.validate(binaries.relaxed) && (await WebAssembly.compile(binaries.relaxed));
  return relaxed && instantiate(relaxed, memory) ? relaxed : WebAssembly.compile(binaries.plain);
}
