/** The generator as a policy that is sampled from and trained. */
import type { Adapter, Generator, Read, Tensors } from "./models.ts";
import type { Task } from "./task.ts";

/** A read that also wants what the frozen layers give for so many of its last tokens. */
export interface Trace extends Read {
  states: number;
}

export interface Traced {
  logits: Float32Array[];
  states: Float32Array[];
}

export interface Sampling {
  /** For each prompt. */
  samples: number;
  maxTokens: number;
  temperature: number;
  seed: number;
}

/** A sampled token, those that it was drawn from, and its log-probability among them. */
export interface Choice {
  token: number;
  options: number[];
  logProbability: number;
}

export interface Sample {
  text: string;
  /** With the token that ended it. */
  choices: Choice[];
  /** The frozen layers' output for each chosen token but the last. */
  states: Float32Array[];
}

export interface Rollout {
  prompt: number[];
  /** The frozen layers' output for each token of the prompt. */
  states: Float32Array[];
  samples: Sample[];
}

/** What a generator can do if its upper layers take an adapter. */
export interface Adaptable {
  /** The model's id, and a hash of the checkpoint that an adapter belongs to. */
  base: { id: string; weights: string };
  /** The adapted generator, with a fingerprint of its own. An adapter that does not fit is refused. */
  adapted(adapter: Adapter): Generator;
  rollOut(adapter: Adapter, prompts: number[][], sampling: Sampling, task?: Task<void>): Promise<Rollout[]>;
  /** The same record for a reply that is given. */
  follow(adapter: Adapter, prompt: number[], text: string): Promise<Rollout>;
}

export interface Objective {
  /** One for each sample. */
  advantages: number[];
  temperature: number;
  /** How far a token's probability may move from the sampler's, as a share, before it earns no more. */
  clip: number;
  klWeight: number;
}

export interface Update {
  loss: number;
  gradients: Record<string, Float32Array>;
  /** From the model without an adapter, in nats a token. */
  kl: number;
  /** Of every choice in turn, as the trainer computes them. */
  logProbabilities: number[];
}

/** The generator's upper layers, ready for training. */
export interface Policy {
  /** An adapter's tensors that change nothing yet. */
  start(): Promise<Tensors>;
  learn(trained: Tensors, rollout: Rollout, objective: Objective): Promise<Update>;
}
