import type { InitProgressCallback, LogitProcessor, MLCEngine, MLCEngineConfig } from "@mlc-ai/web-llm";
import type { Pipeline } from "../../src/models/webllm-engine.ts";

const VOCABULARY = 1000;
const CHUNK_TOKENS = 1024;

export interface Faults {
  rollBack?: "absent" | "throws" | "ignored";
  /** A pass of several tokens onto a cache that is not empty gives wrong logits. */
  append?: boolean;
  load?: "throws" | "hangs";
  pass?: "throws" | "hangs";
}

/** The logits after `tokens`. Every token and its position count, so any mistake in the cache shows. */
export function trueLogits(tokens: number[]): Float32Array {
  const state = tokens.reduce((hash, token) => (hash * 31 + token + 1) % 1_000_003, 7);
  return Float32Array.from({ length: VOCABULARY }, (_, i) => 4 * Math.sin(state * (i + 1)));
}

const never = () => new Promise<never>(() => {});

type Used = "reload" | "unload" | "resetChat" | "forwardTokensAndSample" | "setInitProgressCallback";

/** Like WebLLM's engine, it takes no lock, cuts long passes up, and reports a lost device to nobody. */
export class StandInEngine implements Pick<MLCEngine, Used> {
  static faults: Faults = {};
  static latest: StandInEngine;

  /** The length of each pass so far. */
  passes: number[] = [];
  readonly loadedModelIdToPipeline = new Map<string, Pipeline>();
  loseDevice = () => {};
  private cache: number[] = [];
  private processor: LogitProcessor | undefined;
  private onProgress: InitProgressCallback | undefined;
  /** One buffer for every pass, to catch an adapter that keeps it. */
  private readonly logits = new Float32Array(VOCABULARY);

  constructor(readonly config: MLCEngineConfig) {
    StandInEngine.latest = this;
  }

  setInitProgressCallback(callback?: InitProgressCallback): void {
    this.onProgress = callback;
  }

  async reload(id: string | string[]): Promise<void> {
    if (StandInEngine.faults.load === "hangs") await never();
    if (StandInEngine.faults.load === "throws") throw new Error("Out of memory. A long explanation follows.");
    for (const progress of [0.5, 1, 0.2, 1]) this.onProgress?.({ progress, timeElapsed: 0, text: "" });
    this.processor = this.config.logitProcessorRegistry?.get(String(id));
    const lost = new Promise<void>((resolve) => {
      this.loseDevice = resolve;
    });
    this.loadedModelIdToPipeline.set(String(id), {
      kvCache: "cache",
      filledKVCacheLength: 0,
      tvm: {
        lib: { webGPUContext: { device: { lost } } },
        withNewScope: (action) => action(),
        scalar: (value) => ({ value }),
        getGlobalFunc: (name) => {
          if (name !== "vm.builtin.kv_state_popn" || StandInEngine.faults.rollBack === "absent") {
            throw new Error(`Cannot find global function ${name}`);
          }
          return (_cache, _sequence, count) => this.pop((count as { value: number }).value);
        },
      },
    });
  }

  async unload(): Promise<void> {
    this.loadedModelIdToPipeline.clear();
  }

  async resetChat(): Promise<void> {
    this.cache = [];
  }

  async forwardTokensAndSample(tokens: number[]): Promise<number> {
    const { pass, append } = StandInEngine.faults;
    if (pass === "hangs") await never();
    if (pass === "throws" || !this.loadedModelIdToPipeline.size) throw new Error("Model not loaded");
    for (let start = 0; start < tokens.length; start += CHUNK_TOKENS) {
      const chunk = tokens.slice(start, start + CHUNK_TOKENS);
      const spoilt = append && chunk.length > 1 && this.cache.length > 0;
      this.cache.push(...(spoilt ? chunk.map((token) => token + 1) : chunk));
      this.passes.push(chunk.length);
    }
    await Promise.resolve();
    this.logits.set(trueLogits(this.cache));
    this.processor?.processLogits(this.logits);
    return 0;
  }

  private pop(count: number): void {
    const { rollBack } = StandInEngine.faults;
    if (rollBack !== "ignored") this.cache.length -= rollBack === "throws" ? 1 : count;
    if (rollBack === "throws") throw new Error("Check failed");
  }
}
