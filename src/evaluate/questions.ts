import Papa from "papaparse";
import * as v from "valibot";
import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import { decode } from "../documents/decode.ts";
import { extensionOf } from "../documents/formats.ts";
import { Id, parseJsonLines } from "../documents/json-lines.ts";

export interface Question {
  _id: string;
  question: string;
  candidates?: string[];
  /** The conversation before it. The asker's `speaker` is "user". */
  history?: { speaker: string; text: string }[];
}

export interface KnownQuestion extends Question {
  answers: string[];
  /** The ids of the passages that hold the answer, where they are known. */
  support?: string[];
}

const Row = v.looseObject({
  _id: v.optional(Id),
  question: v.string(),
  candidates: v.optional(v.array(Id)),
  history: v.optional(v.array(v.object({ speaker: v.string(), text: v.string() }))),
});
const Known = v.object({
  support: v.optional(v.array(Id)),
  answers: v.union([
    v.array(Id),
    v.pipe(
      Id,
      v.transform((answer) => [answer]),
    ),
  ]),
});
const COLUMNS = new Map([
  ["question", "question"],
  ["questions", "question"],
  ["_id", "_id"],
  ["id", "_id"],
  ["answer", "answers"],
  ["answers", "answers"],
]);

function columnOf(cell: string): string | undefined {
  return COLUMNS.get(cell.trim().toLowerCase());
}

/** The header is the first row with a `question` cell, so a title may stand above it. */
function parseTable(text: string): v.InferOutput<typeof Row>[] {
  for (const delimiter of [",", ";", "\t"]) {
    const { data, errors } = Papa.parse<string[]>(text, { delimiter, skipEmptyLines: "greedy" });
    const top = data.findIndex((cells) => cells.some((cell) => columnOf(cell) === "question"));
    if (top < 0) continue;
    if (errors[0]) throw new GainfulError("unreadable", `Row ${(errors[0].row ?? 0) + 1}: ${errors[0].message}.`);
    const header = at(data, top).map(columnOf);
    return data.slice(top + 1).map((cells, row) => {
      // A spreadsheet does not quote commas when it has one column and another delimiter.
      if (header.length === 1) return { question: cells.join(delimiter).trim() };
      const named = header.flatMap((column, i) => (column && cells[i]?.trim() ? [[column, cells[i].trim()]] : []));
      if (cells.slice(header.length).some((cell) => cell.trim())) {
        throw new GainfulError(
          "unreadable",
          `Row ${row + 1} has more cells than the header. Put quotes around its text.`,
        );
      }
      return { question: "", ...Object.fromEntries(named) };
    });
  }
  throw new GainfulError("unreadable", 'It has no column headed "question".');
}

function parseRows(name: string, bytes: Uint8Array) {
  const [text, extension] = [decode(bytes), extensionOf(name)];
  const parse = (): v.InferOutput<typeof Row>[] => {
    if (extension === "csv" || extension === "tsv") return parseTable(text);
    if (/json/.test(extension) || text.trimStart().startsWith("{")) return parseJsonLines(text, Row);
    return text
      .split("\n")
      .filter((line) => line.trim())
      .map((line) => ({ question: line.trim() }));
  };
  const rows = parse().map((row, i) => ({ ...row, _id: row._id ?? String(i + 1) }));
  if (!rows.length) throw new GainfulError("empty", "It holds no questions.");
  const blank = rows.find(({ question }) => !question.trim());
  if (blank) throw new GainfulError("unreadable", `Question ${blank._id} is empty.`);
  return rows;
}

function asked({ _id, question, candidates, history }: Question): Question {
  return { _id, question, candidates, ...(history && { history }) };
}

/** Questions from JSON Lines, CSV or a plain list. Answers in the file are dropped here. */
export function parseQuestions(name: string, bytes: Uint8Array): Question[] {
  return parseRows(name, bytes).map(asked);
}

/** For tuning, where a question may or may not come with answers. */
export function parseMixedQuestions(name: string, bytes: Uint8Array): (Question & Partial<KnownQuestion>)[] {
  return parseRows(name, bytes).map((row) => {
    const known = v.safeParse(Known, row);
    return { ...asked(row), ...(known.success && known.output) };
  });
}

export function parseKnownQuestions(name: string, bytes: Uint8Array): KnownQuestion[] {
  return parseMixedQuestions(name, bytes).map(({ answers, ...row }) => {
    if (!answers) throw new GainfulError("unreadable", `Question ${row._id} has no usable "answers".`);
    return { ...row, answers };
  });
}
