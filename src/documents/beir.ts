import * as v from "valibot";
import type { PassageSpan } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import { decode } from "./decode.ts";
import { Id, parseJsonLines } from "./json-lines.ts";
import type { Reader } from "./reader.ts";
import { TextBuilder } from "./text-builder.ts";

const Row = v.object({ _id: Id, title: v.nullish(v.string(), ""), text: v.string() });

/** A BEIR corpus. Each row stays one passage, under its own id. */
export const read: Reader = (bytes) => {
  const builder = new TextBuilder();
  const passages = new Map<string, PassageSpan>();
  const rows = parseJsonLines(decode(bytes), Row);
  for (const { _id: id, title, text } of rows) {
    if (passages.has(id)) throw new GainfulError("unreadable", `Two rows have the _id "${id}". Give each its own.`);
    const heading = builder.add(title, { kind: "heading", level: 1 });
    const block = builder.add(text, { kind: "paragraph" }) ?? heading;
    if (block) passages.set(id, { id, title: title.trim(), start: block.start, end: block.end });
  }
  const blank = rows.length - passages.size;
  const warnings = blank ? [`Rows with no title and no text were left out: ${blank}.`] : [];
  return { text: builder.text, blocks: builder.blocks, passages: [...passages.values()], warnings };
};
