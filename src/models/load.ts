import { contentHash } from "../core/hash.ts";
import type { AdaptableDecoder, Embedder, Extractor, Generator, Judge, Selector } from "../core/models.ts";
import { softmax } from "../core/numbers.ts";
import type { Files } from "../core/storage.ts";
import { llamaShape } from "../graphs/llama.ts";
import { createAdaptable } from "./adaptable.ts";
import { createExtractor } from "./extractor.ts";
import { createGenerator } from "./generator.ts";
import { readConfig } from "./onnx-decoder.ts";
import type { Encoder } from "./onnx-encoder.ts";
import { type Prepared, readPrepared } from "./prepare.ts";
import { createSelector, withReranker } from "./selector.ts";
import { testEmbedder, testExtractor, testGenerator, testJudge, testSelector } from "./self-test.ts";
import { Tokenizer } from "./tokenizer.ts";

/** The length that the embedder was trained on. */
const EMBEDDER_TOKENS = 256;
const JUDGE_TOKENS = 320;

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
      const encoded = texts.map((text) => tokenizer.pair(EMBEDDER_TOKENS, text));
      return (await encoder(["embed"], encoded)).map((vector) => {
        const length = Math.hypot(...vector);
        return vector.map((value) => value / length);
      });
    },
  };
  await testEmbedder(embedder, model.known);
  return embedder;
}

export async function loadSelector(files: Files, prepared: Prepared, encoder: Encoder): Promise<Selector> {
  const selector = createSelector(encoder, await readTokenizer(files, prepared), prepared.fingerprint);
  await testSelector(selector, prepared.recipe.model.known);
  return selector;
}

/** A selector whose relevance comes from another model. */
export async function loadReranker(
  files: Files,
  prepared: Prepared,
  encoder: Encoder,
  base: Selector,
): Promise<Selector> {
  const selector = withReranker(base, encoder, await readTokenizer(files, prepared), prepared.fingerprint);
  await testSelector(selector, prepared.recipe.model.known);
  return selector;
}

export async function loadJudge(files: Files, prepared: Prepared, encoder: Encoder): Promise<Judge> {
  const tokenizer = await readTokenizer(files, prepared);
  const judge: Judge = {
    fingerprint: prepared.fingerprint,
    async entailment(pairs) {
      const encoded = pairs.map(({ premise, claim }) => tokenizer.pair(JUDGE_TOKENS, premise, claim, 5 / 8));
      return (await encoder(["relevance"], encoded)).map((logits) => {
        const [contradicts = 0, entails = 0] = softmax([...logits]);
        return { entails, contradicts };
      });
    },
  };
  await testJudge(judge, prepared.recipe.model.known);
  return judge;
}

export async function loadExtractor(files: Files, prepared: Prepared, encoder: Encoder): Promise<Extractor> {
  const extractor = createExtractor(encoder, await readTokenizer(files, prepared), prepared.fingerprint);
  await testExtractor(extractor, prepared.recipe.model.known);
  return extractor;
}

export async function loadGenerator(files: Files, prepared: Prepared, decoder: AdaptableDecoder): Promise<Generator> {
  const [config, tokenizer] = [await readConfig(files, prepared), await readTokenizer(files, prepared)];
  const identity = { fingerprint: prepared.fingerprint, contextTokens: llamaShape(config).contextTokens };
  const adaptable = createAdaptable(decoder, tokenizer, { ...identity, config, model: prepared.recipe.model });
  const generator = { ...createGenerator(decoder, tokenizer, identity), adaptable };
  await testGenerator(generator, prepared.recipe.model.known);
  return generator;
}
