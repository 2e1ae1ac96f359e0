/** The locator learned from prose, and mixes up the rows of a table that it reads together. */
import { otherCodes, sharesCode } from "../core/codes.ts";
import { excerptText } from "../core/documents.ts";
import type { Parsed, Sentence } from "./coverage.ts";
import type { Link } from "./hop.ts";

function lineAt(text: string, offset: number): string {
  return text.slice(text.lastIndexOf("\n", offset - 1) + 1, `${text}\n`.indexOf("\n", offset));
}

/** Readers write a row on one line, as "Name: value; Name: value". */
export function isRow(text: string, offset: number): boolean {
  return text.includes("\n") && /; [^;.]{1,100}: /.test(lineAt(text, offset));
}

/** Whether a row starts or ends between two offsets. */
export function partsRows(text: string, from: number, to: number): boolean {
  return text.slice(from, to).includes("\n") && (isRow(text, from) || isRow(text, to));
}

/** Rows of one table share their columns' names, which is no reason to go from one to another. */
export function joinsRows({ from: { passage, start }, to }: Link): boolean {
  return passage.document === to.passage.document && isRow(passage.text, start) && isRow(to.passage.text, 0);
}

/** The models hardly tell E-417 from E-471, so where a passage has the code that was asked, the lines of others go. */
export function withoutOtherCodes(question: string, { passage: { text }, sentences }: Parsed): Sentence[] {
  if (!sharesCode(question, text)) return sentences;
  const isOther = otherCodes(question);
  return sentences.filter((sentence) => !isOther(excerptText(sentence)) && !isOther(lineAt(text, sentence.start)));
}
