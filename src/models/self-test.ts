import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { Embedder, Extractor, Generator, Judge, Selector } from "../core/models.ts";
import { logSumExp, mean, sum } from "../core/numbers.ts";

/** More than 32 tokens, because some attention kernels go wrong only from there on. */
const TEXT =
  "The lighthouse keeper climbed the stairs every evening, lit the lamp, and wrote the weather in a small book. " +
  "When the wind was strong, the fishing boats stayed in the harbour until the next morning.";
const QUESTION = "When did the boats stay in the harbour?";
const OTHER = "Bread rises because yeast turns sugar into gas.";
const SCORED_TOKENS = 6;

/** Fails on NaN too. */
function expectClose(what: string, found: number[], expected: number[], tolerance: number): void {
  const error = mean(found.map((value, i) => Math.abs(value - at(expected, i))));
  if (!(error <= tolerance))
    throw new GainfulError("back-end", `${what} is off by ${error.toFixed(2)} in its self-test`);
}

export async function testEmbedder(embedder: Embedder, known: number[] = []): Promise<void> {
  const vectors = await embedder.embed([TEXT, QUESTION, OTHER]);
  const similarity = (i: number) => sum(at(vectors, 0).map((value, j) => value * at(at(vectors, i), j)));
  expectClose("The embedder", [similarity(1), similarity(2)], known, 0.05);
}

export async function testSelector(selector: Selector, known: number[] = []): Promise<void> {
  expectClose("The reranker", await selector.relevance(QUESTION, [TEXT, OTHER]), known, 0.75);
}

export async function testJudge(judge: Judge, known: number[] = []): Promise<void> {
  const claims = ["The boats waited in the harbour in strong wind.", "The keeper never lit the lamp."];
  const found = await judge.entailment(claims.map((claim) => ({ premise: TEXT, claim })));
  expectClose("The entailment model", [at(found, 0).entails, at(found, 1).contradicts], known, 0.08);
}

export async function testExtractor(extractor: Extractor, known: number[] = []): Promise<void> {
  const margins = (await extractor.extract(QUESTION, [TEXT, OTHER])).map(({ margin }) => margin);
  expectClose("The reading model", margins, known, 2.5);
}

function logProbabilities(rows: Float32Array[], tokens: number[]): number[] {
  return rows.map((row, i) => at(row, at(tokens, tokens.length - rows.length + i)) - logSumExp(row));
}

/** Compares with known values. A model without any is checked for consistency instead. */
export async function testGenerator(generator: Generator, known?: number[]): Promise<void> {
  const tokens = generator.tokenize(TEXT);
  const rows = await generator.logits(tokens.slice(0, -1), SCORED_TOKENS);
  const stepped = logProbabilities(rows, tokens);
  if (known) return expectClose("The generator", stepped, known, 0.35);

  if (!rows.every((row) => row.every(Number.isFinite))) {
    throw new GainfulError("back-end", "The generator's logits are not finite in its self-test");
  }
  // An unrelated call in between means that the text is read afresh, this time in a single pass.
  const counting = generator.tokenize("1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15");
  const next = await generator.generate(counting, { maxTokens: 5 });
  const whole = logProbabilities(await generator.logits(tokens.slice(0, -1), 1), tokens);
  expectClose("The generator's whole pass", whole, stepped.slice(-1), 1);
  if (!next.includes("16")) throw new GainfulError("back-end", "The generator cannot count in its self-test");
}
