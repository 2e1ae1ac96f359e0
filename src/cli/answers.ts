import { type Citation, numberCitations } from "../answer/quotes.ts";
import type { Answer } from "../answer/reply.ts";
import { placeOf } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import { extensionOf } from "../documents/formats.ts";
import { type Entry, exported } from "../review/export.ts";
import { writeOutput } from "./files.ts";

const quoteLine = (citation: Citation) => `${placeOf(citation)}: ${citation.quote}`;

function cited({ answer, sentences, survey }: Answer): string[] {
  const { places, numberOf } = numberCitations(sentences);
  const marks = (citations: Citation[]) => citations.map((one) => `[${numberOf(one)}]`).join("");
  const text = sentences
    .map(({ text, citations }) => `${text} ${marks(citations)}`)
    .join(answer.includes("\n") ? "\n" : " ");
  return [text, "", ...places.map((one, i) => `[${i + 1}] ${survey ? placeOf(one) : quoteLine(one)}`)];
}

/** An answer for a terminal. */
export function readable(reply: Answer): string {
  const { answer, source, length, context, nearest = [], guess, rivals = [], survey } = reply;
  const shown = (passages: Answer["context"]) =>
    passages.map((passage) => `\n${passage.title} (${placeOf(passage)})\n  ${passage.text}`);
  const lines = {
    none: () => [
      "The documents do not answer this.",
      guess && `(The model's own guess, from memory: ${guess})`,
      nearest.length > 0 && "\nThe nearest passages:",
      ...shown(nearest),
    ],
    memory: () => [answer, "(From the model's memory, not from your documents.)"],
    documents: () => (length === "long" ? cited(reply) : [answer, ...(survey ? [] : shown(context))]),
  };
  const differences = rivals.length
    ? ["\nThe documents differ on this:", ...rivals.map((one) => `  ${quoteLine(one)}`)]
    : [];
  return [...lines[source](), survey?.note, ...differences].filter((line) => typeof line === "string").join("\n");
}

/** Checks the file's name at once, and makes a function that saves to it. */
export function exporter(file: string | undefined): (title: string, entries: Entry[]) => Promise<void> {
  if (file === undefined) return async () => {};
  const format = extensionOf(file);
  if (format !== "md" && format !== "csv")
    throw new GainfulError("usage", "Give --export a file that ends in .md or .csv.");
  return (title, entries) => writeOutput(file, exported(format, title, entries));
}
