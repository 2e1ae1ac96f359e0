import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { GainfulError } from "../core/errors.ts";
import { looksLikeBeir, readBeir } from "./beir.ts";
import { decode } from "./decode.ts";
import { checkLimit } from "./limits.ts";
import type { Content, Reader } from "./reader.ts";
import { TextBuilder, tidy } from "./text-builder.ts";

const isRecords = ({ type, children }: Node) => type === "array" && !!children?.some((child) => child.children);

function checkDepth(source: string): void {
  const scanner = createScanner(source, true);
  for (let depth = 0; scanner.getPosition() < source.length; checkLimit("depth", depth)) {
    scanner.scan();
    const token = source[scanner.getTokenOffset()] ?? " ";
    depth += Number("[{".includes(token)) - Number("]}".includes(token));
  }
}

/** The parser's tree keeps numbers as they were written, where `JSON.parse` would round a long id. */
function addValue(builder: TextBuilder, source: string, firstLine: number): void {
  checkDepth(source);
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { allowTrailingComma: true });
  const [fault] = errors;
  if (fault) {
    const line = firstLine + source.slice(0, fault.offset).split("\n").length - 1;
    const cause = printParseErrorCode(fault.error).replace(/\B[A-Z]/g, " $&");
    throw new GainfulError("unreadable", `Line ${line} is not valid JSON (${cause.toLowerCase()}).`);
  }
  const written = (node: Node): string => {
    if (node.type === "array") return (node.children ?? []).map(written).filter(Boolean).join(", ");
    if (node.type === "null") return "";
    return node.type === "string" ? tidy(node.value) : source.slice(node.offset, node.offset + node.length);
  };
  /** One row for a record's own fields, and then one for each record that it lists. */
  const addRecord = (record: Node, path: string) => {
    const fields: string[] = [];
    const listed: [Node, string][] = [];
    const gather = (node: Node, name: string) => {
      const children = node.children ?? [];
      if (isRecords(node)) for (const child of children) listed.push([child, name]);
      else if (node.type !== "object") {
        const value = written(node);
        if (value) fields.push(name ? `${name}: ${value}` : value);
      } else {
        const keyed = children.length > 1 && children.every((property) => property.children![1]!.type === "object");
        for (const [key, value] of children.map((property) => property.children as [Node, Node])) {
          const inner = name ? `${name}.${key.value}` : key.value;
          if (keyed && node === root) listed.push([value, inner]);
          else gather(value, inner);
        }
      }
    };
    gather(record, path);
    builder.add(fields.join("; "), { kind: "table-row" });
    for (const [node, name] of listed) addRecord(node, name);
  };
  if (root) addRecord(root, "");
}

function fromLines(text: string): Content {
  if (looksLikeBeir(text)) return readBeir(text);
  const builder = new TextBuilder();
  for (const [i, line] of text.split("\n").entries()) if (line.trim()) addValue(builder, line, i + 1);
  return builder;
}

export const readLines: Reader = (bytes) => fromLines(decode(bytes));

/** Many programs give JSON Lines this extension too. */
export const read: Reader = (bytes) => {
  const text = decode(bytes);
  if (/^\{.*\} *\n\s*\{/.test(text)) return fromLines(text);
  const builder = new TextBuilder();
  addValue(builder, text, 1);
  return builder;
};
