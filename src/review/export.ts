import type { Citation } from "../answer/quotes.ts";
import type { Answer } from "../answer/reply.ts";
import { safeCsv } from "../core/csv.ts";
import { placeOf } from "../core/documents.ts";
import { distinct } from "../core/lists.ts";
import { type Cell, STATUS_TEXTS } from "./cells.ts";

export type ExportFormat = "md" | "csv";

/** One question and its outcome. In a grid, `document` is the one that it was put to. */
export interface Entry {
  question: string;
  document?: string;
  answer?: Answer;
  /** What to say where there is no answer from the documents. */
  otherwise: string;
}

export function cellEntry({ document, question, status, answer, cause }: Cell): Entry {
  return { document, question, answer, otherwise: [STATUS_TEXTS[status], cause].filter(Boolean).join(". ") };
}

export function answerEntry(answer: Answer): Entry {
  const remembered = answer.source === "memory" ? answer.answer : answer.guess;
  const otherwise = remembered ? ` The model's own guess, from memory: ${remembered}` : "";
  return { question: answer.question, answer, otherwise: `The documents do not answer this.${otherwise}` };
}

/** Text that no Markdown reader takes for markup, a link or an image. */
const plain = (text: string) =>
  text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|#~&$@]|^[-+=]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=\bwww)\./g, "\\$&");
const cited = ({ quote, ...place }: Citation, write = (text: string) => text) =>
  `${write(placeOf(place))}: “${write(quote)}”`;

function markdown(title: string, entries: Entry[]): string {
  const notes: string[] = [];
  const mark = (citation: Citation) => {
    const note = cited(citation, plain);
    return `[^${notes.includes(note) ? notes.indexOf(note) + 1 : notes.push(note)}]`;
  };
  const blocks = entries.flatMap(({ question, document, answer, otherwise }, i) => {
    const heading = document
      ? [document !== entries[i - 1]?.document && `## ${plain(document)}`, `### ${plain(question)}`]
      : [`## ${plain(question)}`];
    if (answer?.source !== "documents") return [...heading, plain(otherwise)];
    const said = answer.sentences.map(({ text, citations }) => plain(text) + citations.map(mark).join(""));
    const isList = answer.answer.includes("\n");
    const rivals = answer.rivals && `The sources disagree.${answer.rivals.map(mark).join("")}`;
    return [
      ...heading,
      isList ? said.map((line) => `- ${line}`).join("\n") : said.join(" "),
      answer.survey && plain(answer.survey.note),
      rivals,
    ];
  });
  return `${[`# ${plain(title)}`, ...blocks, ...notes.map((note, i) => `[^${i + 1}]: ${note}`)].filter(Boolean).join("\n\n")}\n`;
}

function row({ question, document, answer, otherwise }: Entry) {
  const found = answer?.source === "documents" ? answer : undefined;
  const citations = [
    ...(found?.sentences.flatMap((sentence) => sentence.citations) ?? []),
    ...(found?.rivals ?? []),
  ].map((one) => cited(one));
  const note = found ? (found.survey?.note ?? (found.rivals ? "The sources disagree." : "")) : otherwise;
  return {
    ...(document && { document }),
    question,
    answer: found?.answer ?? "",
    note,
    citations: distinct(citations, String).join("\n"),
  };
}

export function exported(format: ExportFormat, title: string, entries: Entry[]): string {
  return format === "md" ? markdown(title, entries) : safeCsv(entries.map(row));
}
