import MarkdownIt from "markdown-it";
import { decode } from "./decode.ts";
import { LONGEST_HEADING } from "./passages.ts";
import type { Reader } from "./reader.ts";
import { addTable, laidOut, type SpanningCell } from "./table.ts";
import { TextBuilder } from "./text-builder.ts";

const parser = new MarkdownIt();
type Token = ReturnType<typeof parser.parse>[number];

const FRONT_MATTER = /^--- *\n((?:#.*\n)*\w[\w -]*:[\s\S]*?)\n(?:---|\.\.\.) *(?:\n|$)/;
const TITLE_FIELD = /^title: +(["']?)([^\s>|"'].*?)\1 *$/m;

function plain(token: Token): string {
  if (token.type === "softbreak") return " ";
  if (token.type === "hardbreak") return "\n";
  return token.children ? token.children.map(plain).join("") : token.content;
}

/** Markdown as its reader sees it: no markup, and each table cell beside its column's name. HTML stays text. */
export const read: Reader = (bytes) => {
  const builder = new TextBuilder();
  const source = decode(bytes);
  const frontMatter = FRONT_MATTER.exec(source)?.[1] ?? "";
  builder.add(frontMatter, { kind: "code" });
  const tokens = parser.parse(source.replace(FRONT_MATTER, ""), {});
  const rows: SpanningCell[][] = [];
  let marker = "";
  for (const [i, token] of tokens.entries()) {
    const opening = tokens[i - 1];
    if (token.type === "fence" || token.type === "code_block") builder.add(token.content, { kind: "code" });
    else if (token.type === "list_item_open") marker = token.info && `${token.info}${token.markup} `;
    else if (token.type === "tr_open") rows.push([]);
    else if (token.type === "table_close") addTable(builder, { rows: laidOut(rows.splice(0)), headerRows: 1 });
    else if (token.type === "inline" && opening) {
      const text = plain(token);
      if (opening.tag === "th" || opening.tag === "td") rows.at(-1)?.push({ text });
      else if (opening.type === "heading_open") builder.add(text, { kind: "heading", level: Number(opening.tag[1]) });
      else if (tokens[i - 2]?.type === "list_item_open") builder.add(marker + text, { kind: "list-item" });
      else builder.add(text, { kind: "paragraph" });
    }
  }
  const first = builder.blocks.find(({ kind }) => kind !== "code");
  const heading = first?.level === 1 ? builder.text.slice(first.start, first.end) : undefined;
  // Every passage carries the title, so a long one would crowd out its text.
  const title = [TITLE_FIELD.exec(frontMatter)?.[2], heading].find((name) => name && name.length <= LONGEST_HEADING);
  return { ...builder, title };
};
