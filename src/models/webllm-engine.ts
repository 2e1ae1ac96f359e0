import { type LogitProcessor, MLCEngine, type ModelRecord } from "@mlc-ai/web-llm";
import { GainfulError, messageOf } from "../core/errors.ts";
import type { WebLlmModel } from "./webllm-catalogue.ts";
import { cacheKey } from "./webllm-files.ts";

/** Far longer than the slowest GPU worth using needs. They only turn a hang into a failure. */
const LOAD_MS = 300_000;
const PASS_MS = 60_000;
const TOKEN_MS = 250;

/** What we use of WebLLM's private pipeline. A release may change any of it, so nothing depends on it unchecked. */
export interface Pipeline {
  kvCache: unknown;
  filledKVCacheLength: number;
  tvm: {
    lib?: { webGPUContext?: { device?: { lost: Promise<unknown> } } };
    withNewScope(action: () => void): void;
    getGlobalFunc(name: string): (...values: unknown[]) => unknown;
    scalar(value: number, type: string): unknown;
  };
}

function recordOf(model: WebLlmModel): ModelRecord {
  return {
    model_id: model.id,
    model: cacheKey(model, ""),
    model_lib: cacheKey(model, model.library.file),
    // WebLLM samples a token after every pass. We ignore it, so penalties would be wasted work.
    overrides: {
      context_window_size: model.contextTokens,
      repetition_penalty: 1,
      frequency_penalty: 0,
      presence_penalty: 0,
    },
  };
}

/** One model on the GPU, with one cache of keys and values. Calls must not overlap. A failure is final. */
export class WebLlmEngine {
  private readonly model: WebLlmModel;
  private readonly inner: MLCEngine;
  private captured: Float32Array[] = [];
  private failure: GainfulError | undefined;
  private interrupt: ((cause: Error) => void) | undefined;

  constructor(model: WebLlmModel) {
    this.model = model;
    const capture: LogitProcessor = {
      processLogits: (logits) => {
        this.captured.push(logits.slice());
        return logits;
      },
      processSampledToken() {},
      resetState() {},
    };
    this.inner = new MLCEngine({
      appConfig: { model_list: [recordOf(model)], cacheBackend: "cache" },
      logitProcessorRegistry: new Map([[model.id, capture]]),
    });
  }

  /** Loads the model from the files that are cached. */
  async load(onProgress: (fraction: number) => void): Promise<void> {
    this.inner.setInitProgressCallback(({ progress }) => onProgress(progress));
    await this.guard(LOAD_MS, () => this.inner.reload(this.model.id));
    // WebLLM tells nobody of a lost device. Without this, a pass under way would wait for its deadline.
    void this.pipeline()?.tvm?.lib?.webGPUContext?.device?.lost.then(() => this.fail(new Error("the GPU was lost")));
  }

  /** Empties the cache. */
  reset(): Promise<void> {
    return this.guard(PASS_MS, () => this.inner.resetChat());
  }

  /** Adds tokens to the cache, and returns the logits that follow the last. */
  forward(tokens: number[]): Promise<Float32Array> {
    return this.guard(PASS_MS + TOKEN_MS * tokens.length, async () => {
      await this.inner.forwardTokensAndSample(tokens, tokens.length > 1);
      const logits = this.captured.pop();
      if (!logits) throw new Error("it gave no logits");
      return logits;
    });
  }

  /** Drops the cache's last tokens, by the private route. After `false`, the cache is in doubt until it is reset. */
  rollBack(count: number): boolean {
    const pipeline = this.pipeline();
    if (!pipeline || this.failure) return false;
    try {
      const { tvm, kvCache } = pipeline;
      tvm.withNewScope(() => {
        tvm.getGlobalFunc("vm.builtin.kv_state_popn")(kvCache, tvm.scalar(0, "int64"), tvm.scalar(count, "int32"));
      });
      pipeline.filledKVCacheLength -= count;
      return true;
    } catch {
      return false;
    }
  }

  /** Frees the GPU's memory. Unloading a broken engine may itself throw or hang, so it is not waited for. */
  close(): void {
    this.inner.unload().catch(() => {});
  }

  private pipeline(): Pipeline | undefined {
    const pipelines: Map<string, Pipeline> | undefined = Reflect.get(this.inner, "loadedModelIdToPipeline");
    return pipelines?.get(this.model.id);
  }

  private fail(cause: unknown): GainfulError {
    if (!this.failure) {
      // WebLLM's messages can run to a paragraph or a stack trace.
      const [reason] = messageOf(cause)
        .slice(0, 160)
        .split(/\.\s|\.$|\n/);
      this.failure = new GainfulError("back-end", `WebLLM failed (${reason})`, cause);
      this.interrupt?.(this.failure);
      this.close();
    }
    return this.failure;
  }

  private async guard<T>(limit: number, job: () => Promise<T>): Promise<T> {
    if (this.failure) throw this.failure;
    const timer = setTimeout(() => this.fail(new Error("the GPU stopped responding")), limit);
    try {
      return await new Promise<T>((resolve, reject) => {
        this.interrupt = reject;
        job().then(resolve, reject);
      });
    } catch (cause) {
      throw this.fail(cause);
    } finally {
      clearTimeout(timer);
    }
  }
}
