import { GainfulError } from "../core/errors.ts";
import type { Decoder } from "../core/models.ts";
import { createQueue, type Task, throwIfAborted } from "../core/task.ts";
import type { ModelSource } from "./download.ts";
import { sharedPrefix } from "./prefix.ts";
import type { ModelProgress } from "./prepare.ts";
import type { WebLlmModel } from "./webllm-catalogue.ts";
import { WebLlmEngine } from "./webllm-engine.ts";
import { cacheWebLlmModel } from "./webllm-files.ts";
import { probeShortcuts, type Shortcuts } from "./webllm-probe.ts";

/** The libraries' longest pass. WebLLM cuts a longer one up and appends the pieces. */
const PASS_TOKENS = 1024;
/** An estimate of a single step's cost, in tokens of a long pass. */
const STEP_COST = 8;

class WebLlmDecoder implements Decoder {
  private readonly engine: WebLlmEngine;
  private readonly shortcuts: Shortcuts;
  private readonly contextTokens: number;
  /** The tokens in the engine's cache. While there are none, the cache is reset before use. */
  private held: number[] = [];
  private readonly inTurn = createQueue();

  constructor(engine: WebLlmEngine, shortcuts: Shortcuts, contextTokens: number) {
    this.engine = engine;
    this.shortcuts = shortcuts;
    this.contextTokens = contextTokens;
  }

  logits(tokens: number[], count: number): Promise<Float32Array[]> {
    return this.inTurn(async () => {
      if (tokens.length > this.contextTokens) {
        const message = `That needs ${tokens.length} tokens, and the model reads ${this.contextTokens}.`;
        throw new GainfulError("limit", message);
      }
      const firstWanted = tokens.length - count;
      await this.rewind(this.reusable(tokens, firstWanted));
      const rows: Float32Array[] = [];
      // A pass gives logits for its last token only, so every wanted row ends one.
      while (this.held.length < tokens.length) {
        const start = this.held.length;
        const longest = this.shortcuts.append || start === 0 ? PASS_TOKENS : 1;
        const next = tokens.slice(start, Math.min(start + longest, Math.max(start, firstWanted) + 1));
        const row = await this.engine.forward(next);
        this.held.push(...next);
        if (this.held.length > firstWanted) rows.push(row);
      }
      return rows;
    });
  }

  /** How many cached tokens to go on from. */
  private reusable(tokens: number[], firstWanted: number): number {
    const shared = sharedPrefix(this.held, tokens, firstWanted);
    if (shared < this.held.length && !this.shortcuts.rollBack) return 0;
    if (this.shortcuts.append) return shared;
    // What follows the prefix would go in a step at a time, which may be slower than a fresh pass.
    const freshPass = Math.min(firstWanted, PASS_TOKENS);
    return (freshPass - shared) * STEP_COST <= freshPass ? shared : 0;
  }

  private async rewind(length: number): Promise<void> {
    const excess = this.held.length - length;
    const kept = length > 0 && (excess === 0 || this.engine.rollBack(excess));
    this.held.length = kept ? length : 0;
    if (!kept) await this.engine.reset();
  }
}

/** Fetches whatever is not cached, loads the model onto the GPU, and finds how its cache can be reused there. */
export async function openWebLlmDecoder(
  model: WebLlmModel,
  source: ModelSource,
  task: Task<ModelProgress>,
): Promise<Decoder> {
  await cacheWebLlmModel(model, source, task);
  const engine = new WebLlmEngine(model);
  const inTurn = createQueue();
  let done = 0;
  const report = (fraction: number) => {
    // WebLLM counts from zero again when it compiles its shaders.
    done = Math.max(done, Math.round(fraction * model.bytes));
    const progress: ModelProgress = { model: model.name, stage: "convert", done, total: model.bytes };
    return inTurn(async () => task.report?.(progress));
  };
  try {
    await engine.load(report);
    await report(1);
    throwIfAborted(task);
    return new WebLlmDecoder(engine, await probeShortcuts(engine), model.contextTokens);
  } catch (error) {
    engine.close();
    throw error;
  }
}
