import type { Span } from "./documents.ts";
import type { Adaptable, Policy, Trace, Traced } from "./policy.ts";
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
  /** For requests that have a `seed`. */
  temperature?: number;
}

/** A sequence, and how many of its last tokens' logits are wanted. */
export interface Read {
  tokens: number[];
  count: number;
}

export interface Request {
  prompt: number[];
  /** A text that the reply should come from. A token that keeps to it wins unless the model much prefers another. */
  source?: string;
  /** Has tokens sampled, in a way that the same seed repeats. */
  seed?: number;
}

/** A generated text, and how sure the model was of it. */
export interface Draft {
  text: string;
  /** The log-probability of each token that was chosen, with the one that ended the text. */
  certainties: number[];
}

/** A language model's network. WebLLM and ONNX each supply one. */
export interface Decoder {
  /**
   * Next-token logits over the whole vocabulary, one row for each of the last `count` tokens.
   * A prefix shared with a recent call is not computed again.
   */
  logits(tokens: number[], count: number): Promise<Float32Array[]>;
  /** The same for several sequences in one pass, where the back end can hold them side by side. */
  branches?(reads: Read[]): Promise<Float32Array[][]>;
}

/** A decoder whose upper layers take an adapter. */
export interface AdaptableDecoder extends Required<Decoder> {
  trace(adapter: Adapter, reads: Trace[]): Promise<Traced[]>;
}

export interface Generator extends Required<Decoder> {
  /** Absent from WebLLM's compiled models. */
  readonly adaptable?: Adaptable;
  /** Changes with the weights or their precision. */
  readonly fingerprint: string;
  readonly contextTokens: number;
  tokenize(text: string): number[];
  /** The chat template's tokens, up to where the reply starts. Control tokens inside a message stay text. */
  prompt(messages: Message[]): number[];
  /** Greedy decoding. Reports the text so far after each token. */
  generate(prompt: number[], decoding: Decoding, task?: Task<string>): Promise<string>;
  /** The same for several prompts, which share the work on their common start. Reports the first one's text. */
  drafts(requests: Request[], decoding: Decoding, task?: Task<string>): Promise<Draft[]>;
}

export interface Embedder {
  readonly fingerprint: string;
  /** Unit vectors. */
  embed(texts: string[]): Promise<Float32Array[]>;
}

/** A text as the selector sees it, with figures about how it was found. */
export interface SelectorInput {
  text: string;
  features: number[];
}

export interface Tensor {
  shape: number[];
  data: Float32Array;
}

export type Tensors = Record<string, Tensor>;

/** Trained weights for the upper layers of the relevance model or of the generator. */
export interface Adapter {
  fingerprint: string;
  tensors: Tensors;
}

/** `paper` is a gain adapter trained by the paper's recipe. */
export type ShippedAdapter = "locator" | "gain" | "paper";

/** Where in a text the answer may stand. */
export interface Located {
  /** A logit for the answer being in this text, not in the question's other texts. */
  score: number;
  /** The likeliest spans, with their probabilities if it is. */
  spans: (Span & { probability: number })[];
}

/** A word of a text, and the place of its first token. */
export interface Word extends Span {
  token: number;
}

/** The frozen lower layers' state for each token of a question and a text. */
export interface Hidden {
  states: Float32Array;
  words: Word[];
}

/** One cross-encoder, which adapters give its further jobs. */
export interface Selector {
  readonly fingerprint: string;
  /** Whether its relevance means anything outside the Latin alphabet. */
  readonly anyScript: boolean;
  /** The relevance logit for each text. */
  relevance(question: string, texts: string[]): Promise<number[]>;
  locate(adapter: Adapter, question: string, inputs: SelectorInput[]): Promise<Located[]>;
  /** Predicted gain. Only differences within one question carry meaning. */
  gain(adapter: Adapter, question: string, inputs: SelectorInput[]): Promise<number[]>;
  trunk(question: string, texts: string[]): Promise<Hidden[]>;
}

/** The probabilities that a premise entails a claim, and that it contradicts it. */
export interface Entailment {
  entails: number;
  contradicts: number;
}

export interface Judge {
  readonly fingerprint: string;
  entailment(pairs: { premise: string; claim: string }[]): Promise<Entailment[]>;
}

/** The words of a text that best answer a question. */
export interface Extract {
  text: string;
  /** Their logit less that of there being no answer. */
  margin: number;
}

/** A reading model that has learned to say when a text holds no answer. */
export interface Extractor {
  readonly fingerprint: string;
  extract(question: string, texts: string[]): Promise<Extract[]>;
}

/** A loss and its gradients for one batch, with any other values that were computed on the way. */
export type Gradients = (
  trained: Tensors,
  batch: Tensors,
) => Promise<{ loss: number; gradients: Record<string, Float32Array>; others: Record<string, Float32Array> }>;

/** What an adapter is trained for. */
export type Job = "locate" | "gain";

/** The selector's upper layers, ready for training. */
export interface Student {
  /** An adapter's tensors that score as the relevance model does. */
  start(job: Job, features: number): Promise<Tensors>;
  learn(job: Job, ...step: Parameters<Gradients>): ReturnType<Gradients>;
}

/** Each model loads on first use, so a job pays only for those it needs. */
export interface Models {
  embedder(): Promise<Embedder>;
  selector(): Promise<Selector>;
  adapter(name: ShippedAdapter): Promise<Adapter>;
  generator(): Promise<Generator>;
  judge(): Promise<Judge>;
  extractor(): Promise<Extractor>;
  student(): Promise<Student>;
  policy(): Promise<Policy>;
}

/** Which models search and rerank. */
export type Languages = "english" | "multilingual";
