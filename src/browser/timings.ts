/** The stages that the speed test times. Each goes through the engine as the page's own work does. */
import { answerPrompt, STYLES } from "../answer/prompts.ts";
import { evidenceText, titled } from "../core/documents.ts";
import { at } from "../core/lists.ts";
import type { AskOptions, Engine } from "../engine/engine.ts";
import { WIDE } from "../engine/ranker.ts";

/** A row of a BEIR corpus. */
export interface CorpusRow {
  _id: string;
  title: string;
  text: string;
}

/** How many passages a long answer is written from. */
const SOURCES = 3;

async function timed<Result>(job: () => Promise<Result>): Promise<[ms: number, Result]> {
  const started = performance.now();
  const result = await job();
  return [performance.now() - started, result];
}

async function candidates(engine: Engine, question: string, top: number): Promise<string[]> {
  return (await engine.search(question, { top })).map(({ passage }) => titled(passage));
}

/** From a file until it is read, indexed, embedded and stored. */
export async function embed(engine: Engine, name: string, rows: CorpusRow[]): Promise<number> {
  const content = new Blob(rows.map((row) => `${JSON.stringify(row)}\n`));
  const [ms] = await timed(async () => {
    const { error } = at(await engine.add([{ name, content }]), 0);
    if (error) throw new Error(error);
    await engine.embed();
  });
  return ms;
}

/** The relevance of every candidate, with nothing stored. */
export async function rerank(engine: Engine, question: string) {
  const [selector, texts] = [await engine.models.selector(), await candidates(engine, question, WIDE)];
  const [ms] = await timed(() => selector.relevance(question, texts));
  return { ms, texts };
}

/** Scores are stored, so a question that was selected for or asked before would take no time. */
export async function select(engine: Engine, question: string, options: AskOptions) {
  const [ms, ranking] = await timed(() => engine.rank(question, options));
  return { ms, text: evidenceText(ranking.candidates[0]?.context ?? []), widened: !!ranking.widened };
}

export async function ask(engine: Engine, question: string) {
  const [ms, { answer }] = await timed(() => engine.ask(question));
  return { ms, text: answer };
}

/** The prompt starts with `serial`, so that none of it is in a cache. */
export async function generate(engine: Engine, question: string, serial: number) {
  const generator = await engine.models.generator();
  const evidence = (await candidates(engine, question, SOURCES)).join("\n");
  const prompt = [...generator.tokenize(`${serial}\n`), ...answerPrompt(generator, "long", question, evidence)];
  const started = performance.now();
  let firstMs: number | undefined;
  const report = () => (firstMs ??= performance.now() - started);
  const [ms, drafts] = await timed(() => generator.drafts([{ prompt }], STYLES.long.decoding, { report }));
  return { ms, firstMs: firstMs ?? ms, prompt, tokens: at(drafts, 0).certainties.length, text: at(drafts, 0).text };
}
