import { at, ranked } from "../core/lists.ts";
import type { Adapter, Located, Selector, SelectorInput, Word } from "../core/models.ts";
import { softmax, sum } from "../core/numbers.ts";
import { FEATURE_WEIGHTS } from "../graphs/adapter.ts";
import type { Encoder, EncoderGraph } from "./onnx-encoder.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** The length that the reranker was trained on. */
const SELECTOR_TOKENS = 512;
const LONGEST_ANSWER_WORDS = 24;
/** Spans kept for a text, and the starts and ends that they are made from. */
const SPANS = 10;

function fromFeatures({ tensors }: Adapter, { features }: SelectorInput): number {
  const { data } = tensors[FEATURE_WEIGHTS]!;
  return sum(features.map((value, i) => value * at(data, i)));
}

/** `output` has a start logit, an end logit and a score for each token. */
function likeliestSpans(output: Float32Array, words: Word[], text: string): Located["spans"] {
  if (!words.length) return [];
  const likeliest = (column: number) => {
    const shares = softmax(words.map(({ token }) => at(output, 3 * token + column)));
    return ranked(shares.entries(), ([, share]) => share).slice(0, SPANS);
  };
  const ends = likeliest(1);
  const spans = likeliest(0).flatMap(([first, opens]) =>
    ends
      .filter(([last]) => last >= first && last < first + LONGEST_ANSWER_WORDS)
      .map(([last, closes]) => ({
        start: at(words, first).start,
        end: at(words, last).end,
        probability: opens * closes,
      })),
  );
  // A line break parts a title from its text, and one passage from the next.
  const whole = spans.filter(({ start, end }) => !text.slice(start, end).includes("\n"));
  const total = sum(whole.map(({ probability }) => probability));
  return ranked(whole, ({ probability }) => probability)
    .slice(0, SPANS)
    .map((span) => ({ ...span, probability: span.probability / total }));
}

export function createSelector(encoder: Encoder, tokenizer: Tokenizer, fingerprint: string): Selector {
  const run = async (heads: EncoderGraph[], question: string, texts: string[], adapter?: Adapter) => {
    const pairs = texts.map((text) => tokenizer.bert(SELECTOR_TOKENS, question, text));
    const encoded = pairs.map((pair) => pair.encoded);
    const outputs = await encoder(["trunk", ...heads], encoded, adapter?.tensors);
    return pairs.map(({ words }, i) => ({ words, states: at(outputs, i) }));
  };
  const textsOf = (inputs: SelectorInput[]) => inputs.map(({ text }) => text);
  return {
    fingerprint,
    anyScript: false,
    trunk: (question, texts) => run([], question, texts),
    relevance: async (question, texts) =>
      (await run(["relevance"], question, texts)).map(({ states }) => at(states, 0)),
    async locate(adapter, question, inputs) {
      return (await run(["locate"], question, textsOf(inputs), adapter)).map(({ states, words }, i) => ({
        score: at(states, 2) + fromFeatures(adapter, at(inputs, i)),
        spans: likeliestSpans(states, words, at(inputs, i).text),
      }));
    },
    async gain(adapter, question, inputs) {
      const outputs = await run(["gain"], question, textsOf(inputs), adapter);
      return outputs.map(({ states }, i) => at(states, 0) + fromFeatures(adapter, at(inputs, i)));
    },
  };
}

export function withReranker(base: Selector, encoder: Encoder, tokenizer: Tokenizer, fingerprint: string): Selector {
  return {
    ...base,
    fingerprint: `${base.fingerprint}+${fingerprint}`,
    anyScript: true,
    async relevance(question, texts) {
      const pairs = texts.map((text) => tokenizer.pair(SELECTOR_TOKENS, question, text));
      return (await encoder(["relevance"], pairs)).map((output) => at(output, 0));
    },
  };
}
