/** The adapter as PEFT saves one: a safetensors file of LoRA factors, and a configuration beside it. */
import * as v from "valibot";
import { GainfulError, messageOf } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { Tensors } from "../core/models.ts";
import type { Adaptable } from "../core/policy.ts";
import type { Engine } from "../engine/engine.ts";
import { readAdapter, toAdapter } from "../graphs/adapter.ts";
import { scaled } from "../graphs/matrices.ts";
import { writeSafetensors } from "../graphs/safetensors.ts";
import type { AlignRun } from "./run.ts";

export const PEFT_FILES = { weights: "adapter_model.safetensors", config: "adapter_config.json" } as const;

export interface PeftFiles {
  weights: Blob;
  /** Without it, the scale is taken to be 1. */
  config?: Blob;
}

const Config = v.object({
  peft_type: v.literal("LORA"),
  lora_alpha: v.number(),
  use_rslora: v.optional(v.boolean()),
  use_dora: v.optional(v.literal(false)),
  alpha_pattern: v.nullish(v.record(v.pipe(v.string(), v.regex(/^[\w.]+$/)), v.number()), {}),
});

const noAdapter = () => new GainfulError("not-found", "This collection has no adapter. Align or import one.");

export async function adaptableOf(engine: Engine): Promise<Adaptable> {
  const { adaptable } = await engine.models.generator();
  if (adaptable) return adaptable;
  const message = "An adapter applies to the ONNX generator, not to WebLLM's compiled models. Choose a SmolLM2 model.";
  throw new GainfulError("usage", message);
}

function configOf(tensors: Tensors, model: string) {
  const factors = Object.entries(tensors).filter(([name]) => name.includes(".lora_A."));
  const ranks = factors.map(([name, { shape }]) => [/model\.layers\..*_proj/.exec(name)![0], at(shape, 0)] as const);
  const rank = at(ranks, 0)[1];
  const others = Object.fromEntries(ranks.filter(([, own]) => own !== rank));
  return {
    peft_type: "LORA",
    task_type: "CAUSAL_LM",
    base_model_name_or_path: model,
    r: rank,
    lora_alpha: rank,
    rank_pattern: others,
    alpha_pattern: others,
    target_modules: ranks.map(([module]) => module),
  };
}

/** The collection's adapter, or else what a paused run has learned so far. */
export async function exportAdapter({ collection: { learned } }: Engine): Promise<Required<PeftFiles>> {
  const [held, run] = [await learned.aligned(), await learned.run<AlignRun>("aligning")];
  const [tensors, base] = held ? [held.adapter.tensors, held.base] : [run?.checkpoint.parameters, run?.base];
  if (!tensors || !base) throw noAdapter();
  return {
    weights: writeSafetensors(tensors),
    config: new Blob([JSON.stringify(configOf(tensors, base.id), null, 2)]),
  };
}

/** PEFT multiplies each product by a scale that its configuration gives. Ours is 1, so that is folded into A. */
async function withScale(tensors: Tensors, file: Blob): Promise<Tensors> {
  const config = v.safeParse(v.pipe(v.string(), v.parseJson(), Config), await file.text());
  if (!config.success) {
    const [issue] = config.issues;
    const detail = [v.getDotPath(issue), issue.message].filter(Boolean).join(": ");
    throw new GainfulError("unreadable", `${PEFT_FILES.config} is not that of a plain LoRA adapter (${detail}).`);
  }
  const { lora_alpha, alpha_pattern, use_rslora } = config.output;
  const folded = Object.entries(tensors).map(([name, tensor]) => {
    if (!name.includes(".lora_A.")) return [name, tensor];
    const [, alpha = lora_alpha] =
      Object.entries(alpha_pattern).find(([end]) => name.includes(`.${end}.lora_A.`)) ?? [];
    return [name, scaled(tensor, alpha / (tensor.shape[0] ?? 1) ** (use_rslora ? 0.5 : 1))];
  });
  return Object.fromEntries(folded);
}

/** Switches an adapter on for the current generator, without a check of its answers. */
export async function importAdapter(engine: Engine, { weights, config }: PeftFiles): Promise<void> {
  const read = await readAdapter(weights).catch((cause: unknown) => {
    throw new GainfulError("unreadable", messageOf(cause), cause);
  });
  const { adapted, base } = await adaptableOf(engine);
  const adapter = config ? await toAdapter(await withScale(read.tensors, config)) : read;
  // Refuses one that does not fit.
  adapted(adapter);
  await engine.collection.learned.setAligned({ adapter, base, on: true });
}

export async function switchAdapter({ collection: { learned } }: Engine, on: boolean): Promise<void> {
  const held = await learned.aligned();
  if (held) return learned.setAligned({ ...held, on });
  if (on) throw noAdapter();
}
