import { hasCode, messageOf } from "../core/errors.ts";
import type { Task } from "../core/task.ts";
import type { AskOptions, Engine } from "../engine/engine.ts";
import type { Cell } from "./cells.ts";

/** Puts each question to each document alone. Every model result is stored, so a second run soon reaches where the first stopped. */
export async function* grid(
  engine: Engine,
  questions: string[],
  options: AskOptions = {},
  task: Task = {},
): AsyncGenerator<Cell> {
  for (const document of options.documents ?? engine.list().map(({ name }) => name)) {
    const cause = engine.collection.details(document).warnings.join(" ");
    for (const question of questions) {
      try {
        const answer = await engine.ask(question, { ...options, documents: [document] }, { signal: task.signal });
        if (answer.source === "documents") yield { document, question, status: "answered", answer };
        else yield { document, question, ...(cause ? { status: "unread", cause } : { status: "not-found" }) };
      } catch (error) {
        if (!hasCode(error, "limit")) throw error;
        yield { document, question, status: "unread", cause: messageOf(error) };
      }
    }
  }
}
