import type { Memo } from "../collection/memo.ts";
import type { Evidence } from "../core/documents.ts";
import type { Decoding, Draft, Generator, Request } from "../core/models.ts";
import type { Task } from "../core/task.ts";
import { documentsOf } from "./scorer.ts";

/** Generates once for each prompt. Decoding is greedy or seeded, so a stored text is what the model would write again. */
export function write(
  memo: Memo,
  generator: Generator,
  requests: (Request & { evidence: Evidence })[],
  decoding: Decoding,
  task: Task<string>,
): Promise<Draft[]> {
  const items = requests.map(({ prompt, source, seed, evidence }) => ({
    prompt,
    source,
    seed,
    scope: ["draft", generator.fingerprint, prompt, decoding],
    content: seed ?? source ?? "",
    documents: documentsOf(evidence),
  }));
  return memo.values(items, (missing) => generator.drafts(missing, decoding, task));
}
