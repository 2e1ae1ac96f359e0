import { contentHash } from "../core/hash.ts";
import { at } from "../core/lists.ts";
import type { Decoder, Embedder, Generator, Selector, Trunk } from "../core/models.ts";
import { sum } from "../core/numbers.ts";
import type { Files } from "../core/storage.ts";
import { readSafetensors } from "../graphs/safetensors.ts";
import { FEATURE_WEIGHTS } from "../graphs/selector.ts";
import { createGenerator } from "./generator.ts";
import { readShape } from "./onnx-decoder.ts";
import type { Encoder } from "./onnx-encoder.ts";
import { type Prepared, readPrepared } from "./prepare.ts";
import { testEmbedder, testGenerator, testSelector } from "./self-test.ts";
import { Tokenizer } from "./tokenizer.ts";

/** The lengths that the two encoders were trained on. */
const EMBEDDER_TOKENS = 256;
const SELECTOR_TOKENS = 512;

function readTokenizer(files: Files, prepared: Prepared): Promise<Tokenizer> {
  return Tokenizer.read((name) => readPrepared(files, prepared, name));
}

export async function loadEmbedder(files: Files, prepared: Prepared, encoder: Encoder): Promise<Embedder> {
  const { model } = prepared.recipe;
  const tokenizer = await readTokenizer(files, prepared);
  const embedder: Embedder = {
    // Precision is left out: the back ends agree as closely as vectors are stored, so a change embeds nothing again.
    fingerprint: await contentHash([model.id, model.revision, EMBEDDER_TOKENS]),
    async embed(texts) {
      const encoded = texts.map((text) => tokenizer.bert(EMBEDDER_TOKENS, text));
      return (await encoder(["embed"], encoded)).map((vector) => {
        const length = Math.hypot(...vector);
        return vector.map((value) => value / length);
      });
    },
  };
  await testEmbedder(embedder, model.known);
  return embedder;
}

function pairs(tokenizer: Tokenizer, question: string, texts: string[]) {
  return texts.map((text) => tokenizer.bert(SELECTOR_TOKENS, question, text));
}

export async function loadTrunk(files: Files, selector: Prepared, encoder: Encoder): Promise<Trunk> {
  const tokenizer = await readTokenizer(files, selector);
  return (question, texts) => encoder(["trunk"], pairs(tokenizer, question, texts));
}

export async function loadSelector(
  files: Files,
  prepared: Prepared,
  encoder: Encoder,
  adapter: Blob,
): Promise<Selector> {
  const tokenizer = await readTokenizer(files, prepared);
  const { data: featureWeights } = await (await readSafetensors(adapter)).read(FEATURE_WEIGHTS);
  const score = async (head: "relevance" | "gain", question: string, texts: string[]) => {
    return (await encoder(["trunk", head], pairs(tokenizer, question, texts))).map((output) => at(output, 0));
  };
  const selector: Selector = {
    fingerprints: { relevance: prepared.baseFingerprint, gain: prepared.fingerprint },
    relevance: (question, texts) => score("relevance", question, texts),
    async gain(question, inputs) {
      const scores = await score(
        "gain",
        question,
        inputs.map(({ text }) => text),
      );
      return inputs.map(({ features }, i) => at(scores, i) + sum(features.map((x, j) => x * at(featureWeights, j))));
    },
  };
  await testSelector(selector, prepared.recipe.model.known);
  return selector;
}

export async function loadGenerator(files: Files, prepared: Prepared, decoder: Decoder): Promise<Generator> {
  const { contextTokens } = await readShape(files, prepared);
  const tokenizer = await readTokenizer(files, prepared);
  const generator = createGenerator(decoder, tokenizer, { fingerprint: prepared.fingerprint, contextTokens });
  await testGenerator(generator, prepared.recipe.model.known);
  return generator;
}
