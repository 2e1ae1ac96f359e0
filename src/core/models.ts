import type { Task } from "./task.ts";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Decoding {
  maxTokens: number;
  /** Stop at the first line break. */
  oneLine?: boolean;
  /** Above 1, makes tokens that were already written less likely. */
  repetitionPenalty?: number;
}

/** A language model's network. WebLLM and ONNX each supply one. */
export interface Decoder {
  /**
   * Next-token logits over the whole vocabulary, one row for each of the last `count` tokens.
   * A prefix shared with a recent call is not computed again.
   */
  logits(tokens: number[], count: number): Promise<Float32Array[]>;
}

export interface Generator extends Decoder {
  /** Changes with the weights or their precision. */
  readonly fingerprint: string;
  readonly contextTokens: number;
  tokenize(text: string): number[];
  /** The chat template's tokens, up to where the reply starts. Control tokens inside a message stay text. */
  prompt(messages: Message[]): number[];
  /** Greedy decoding. Reports the text so far after each token. */
  generate(prompt: number[], decoding: Decoding, task?: Task<string>): Promise<string>;
}

export interface Embedder {
  readonly fingerprint: string;
  /** Unit vectors. */
  embed(texts: string[]): Promise<Float32Array[]>;
}

/** Evidence as the gain selector sees it: its text, and figures about how it was found. */
export interface SelectorInput {
  text: string;
  features: number[];
}

export interface Selector {
  /** Relevance has its own, so that a new gain adapter leaves its stored scores valid. */
  readonly fingerprints: { relevance: string; gain: string };
  /** The relevance cross-encoder's logit for each text. */
  relevance(question: string, texts: string[]): Promise<number[]>;
  /** Predicted gain. Only differences within one question carry meaning. */
  gain(question: string, inputs: SelectorInput[]): Promise<number[]>;
}

/** The selector's frozen lower layers: a hidden state for each token of each text, read with the question. */
export type Trunk = (question: string, texts: string[]) => Promise<Float32Array[]>;

/** Each model loads on first use, so a job pays only for those it needs. */
export interface Models {
  embedder(): Promise<Embedder>;
  selector(): Promise<Selector>;
  generator(): Promise<Generator>;
}
