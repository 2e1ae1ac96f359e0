import type { Known } from "../collection/learned.ts";
import { at } from "../core/lists.ts";
import type { Task } from "../core/task.ts";
import { type Example, evidenceKey, type Labels, labelExample } from "../train/label.ts";
import type { Engine } from "./engine.ts";
import { documentsOf } from "./scorer.ts";

/** A question with the evidence that the selector proposes for it, in the selector's order. */
export async function exampleFor(engine: Engine, { question, answers }: Known, task: Task = {}): Promise<Example> {
  const ranking = await engine.rank(question, {}, { signal: task.signal });
  return { question: ranking.question, answers, candidates: ranking.candidates };
}

/** An example's measured gains, which are paid for once. */
export async function labelsFor(engine: Engine, example: Example, task: Task = {}): Promise<Labels> {
  const generator = await engine.models.generator();
  const { question, answers, candidates } = example;
  const item = {
    scope: ["labels", generator.fingerprint, question, answers],
    content: candidates.map(({ evidence, input }) => [evidenceKey(evidence), input.text]).sort(),
    documents: documentsOf(candidates.flatMap(({ evidence }) => evidence)),
  };
  return at(await engine.collection.memo.values([item], async () => [await labelExample(generator, example, task)]), 0);
}
