import type { Command } from "commander";
import { counted } from "../core/amounts.ts";
import { GainfulError } from "../core/errors.ts";
import type { AskOptions } from "../engine/engine.ts";
import { parseQuestions } from "../evaluate/questions.ts";
import { answerEntry, cellEntry, type Entry } from "../review/export.ts";
import { grid } from "../review/grid.ts";
import { exporter, readable } from "./answers.ts";
import { readInput } from "./files.ts";
import { type CommonOptions, choosingDocuments, command, embedded, exporting, openEngine } from "./options.ts";
import { print, warn } from "./output.ts";

async function fillGrid(options: CommonOptions & AskOptions & { questions: string; export?: string }): Promise<void> {
  const [questions, save] = [await readInput(options.questions, parseQuestions), exporter(options.export)];
  const engine = await embedded(await openEngine(options));
  if (!engine.list().length) throw new GainfulError("empty", "There are no documents yet. Add some first.");
  const entries: Entry[] = [];
  for await (const cell of grid(
    engine,
    questions.map(({ question }) => question),
    options,
  )) {
    const { _id } = questions[entries.length % questions.length]!;
    const entry = cellEntry(cell);
    entries.push(entry);
    print(
      options.json,
      { _id, ...cell },
      `${cell.document}: ${cell.question}  ${cell.answer?.answer ?? entry.otherwise}`,
    );
  }
  await save("Questions by document", entries);
}

async function conversations(name: string | undefined, options: CommonOptions & { export?: string; delete?: boolean }) {
  const [save, { conversations: saved }] = [exporter(options.export), (await openEngine(options)).collection];
  if (name === undefined) {
    if (options.export || options.delete) throw new GainfulError("usage", "Name the conversation.");
    const all = await saved.list();
    for (const one of all)
      print(
        options.json,
        { name: one.name, turns: one.turns.length },
        `${one.name}: ${counted(one.turns.length, "turn")}`,
      );
    return all.length ? undefined : warn("There are no conversations.");
  }
  const { turns } = (await saved.get(name)) ?? {};
  if (!turns) throw new GainfulError("not-found", `There is no conversation named "${name}".`);
  await save(
    name,
    turns.filter(({ erased }) => !erased).map(({ answer }) => answerEntry(answer)),
  );
  if (options.delete) return saved.delete(name);
  for (const turn of turns)
    print(
      options.json,
      turn,
      `\n${turn.asked}\n${turn.erased ? "(Deleted with its document.)" : readable(turn.answer)}`,
    );
}

export function workingCommands(program: Command): void {
  exporting(choosingDocuments(command(program, "grid", "put each question to each document")))
    .requiredOption("--questions <file>", "JSON Lines, CSV or a plain list of questions")
    .action(fillGrid);
  exporting(command(program, "conversations [name]", "list the saved conversations, or show one"))
    .option("--delete", "delete the one that is named")
    .action(conversations);
}
