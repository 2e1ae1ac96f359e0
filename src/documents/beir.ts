import * as v from "valibot";
import type { PassageSpan } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import { Id, parseJsonLines } from "./json-lines.ts";
import type { Content } from "./reader.ts";
import { TextBuilder } from "./text-builder.ts";

const Row = v.object({ _id: Id, title: v.nullish(v.string(), ""), text: v.string() });

const BEIR_FIELDS = ["_id", "title", "text", "metadata"];

/** Other records have an `_id` and a `text` too, and would lose their further fields. */
export function looksLikeBeir(lines: string): boolean {
  try {
    const fields = Object.keys(JSON.parse(/\S.*/.exec(lines)?.[0] ?? ""));
    return fields.includes("_id") && fields.includes("text") && fields.every((name) => BEIR_FIELDS.includes(name));
  } catch {
    return false;
  }
}

/** A BEIR corpus. Each row stays one passage, under its own id. */
export function readBeir(lines: string): Content {
  const builder = new TextBuilder();
  const passages = new Map<string, PassageSpan>();
  const rows = parseJsonLines(lines, Row);
  for (const { _id: id, title, text } of rows) {
    if (passages.has(id)) throw new GainfulError("unreadable", `Two rows have the _id "${id}". Give each its own.`);
    const heading = builder.add(title, { kind: "heading", level: 1 });
    const block = builder.add(text, { kind: "paragraph" }) ?? heading;
    if (block) passages.set(id, { id, title: title.trim(), start: block.start, end: block.end });
  }
  const blank = rows.length - passages.size;
  const warnings = blank ? [`Rows with no title and no text were left out: ${blank}.`] : [];
  return { ...builder, passages: [...passages.values()], warnings };
}
