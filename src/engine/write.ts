import type { Evidence } from "../core/documents.ts";
import { at } from "../core/lists.ts";
import type { Decoding, Generator } from "../core/models.ts";
import type { Task } from "../core/task.ts";
import type { Memo } from "./memo.ts";
import { documentsOf } from "./rank.ts";

/** Generates once for a prompt. Decoding is greedy, so a stored text is what the model would write again. */
export async function write(
  memo: Memo,
  generator: Generator,
  { prompt, decoding, evidence }: { prompt: number[]; decoding: Decoding; evidence: Evidence },
  task: Task<string>,
): Promise<string> {
  const scope = ["text", generator.fingerprint, prompt, decoding];
  const items = [{ content: "", documents: documentsOf(evidence) }];
  return at(await memo.values(scope, items, async () => [await generator.generate(prompt, decoding, task)]), 0);
}
