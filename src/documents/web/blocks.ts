import { parseHTML } from "linkedom";
import { defaultTreeAdapter, parse, serializeOuter } from "parse5";
import type { Block } from "../../core/documents.ts";
import { checkLimit } from "../limits.ts";
import { addTable, laidOut } from "../table.ts";
import { oneLine, TextBuilder, tidy } from "../text-builder.ts";

const UNSEEN = `script, style, noscript, template, svg, canvas, iframe, object, audio, video, select, button, rt, rp,
  annotation, dialog:not([open])`;
const BLOCKS = new Set(
  `address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form h1 h2
  h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td th tr ul`.split(/\s+/),
);
const [ELEMENT_NODE, TEXT_NODE] = [1, 3];
/** In characters. A table with a longer cell lays a page out. */
const LONGEST_CELL = 1500;

type Details = Omit<Block, "start" | "end">;

/** Parses markup into an element, without what a reader would not see. Nothing in it runs or loads. */
export function parseBody(markup: string): HTMLElement {
  let depth = 0;
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush: () => checkLimit("depth", ++depth),
    onItemPop: () => depth--,
  };
  // parse5 mends markup as a browser does, and linkedom gives the result a DOM.
  const mended = parse(markup, { treeAdapter }).childNodes.find(({ nodeName }) => nodeName === "html")!;
  const { head, body } = parseHTML(serializeOuter(mended)).document;
  body.prepend(...head.querySelectorAll("title"));
  for (const element of body.querySelectorAll(UNSEEN)) element.remove();
  return body;
}

function addRows(builder: TextBuilder, table: Element): boolean {
  const children = (parent: Element, ...names: string[]) =>
    [...parent.children].filter(({ localName }) => names.includes(localName));
  const rows = [...table.children].flatMap((part) => children(part, "tr"));
  const cells = rows.map((row) => children(row, "td", "th"));
  const laysOut =
    table.getAttribute("role") === "presentation" ||
    table.querySelector("table, h1, h2, h3, pre") ||
    cells.every(({ length }) => length < 2) ||
    cells.flat().some((cell) => tidy(cell.textContent).length > LONGEST_CELL);
  if (laysOut) return false;
  for (const caption of children(table, "caption")) addElement(builder, caption);
  const span = (cell: Element, name: string) => Math.max(1, Number.parseInt(cell.getAttribute(name) ?? "", 10) || 1);
  const listed = cells.map((row) =>
    row.map((cell) => {
      const inner = new TextBuilder();
      addElement(inner, cell);
      return { text: inner.text, across: span(cell, "colspan"), down: span(cell, "rowspan") };
    }),
  );
  const isHeading = (cell: Element) => cell.localName === "th" || !!cell.closest("thead") || !cell.textContent.trim();
  const marked = cells.findIndex((row) => !row.every(isHeading));
  const rowsAreNamed = cells.filter((row) => row[0]?.localName === "th" && row.length === 2).length > rows.length / 2;
  const headerRows = marked > 0 && cells[marked - 1]!.length > 1 ? marked : rowsAreNamed ? 0 : undefined;
  addTable(builder, { rows: laidOut(listed), headerRows });
  return true;
}

/** Adds an element's text as blocks. */
export function addElement(builder: TextBuilder, root: Element): void {
  let [line, marker] = ["", ""];
  const flush = (details: Details) => {
    const text = details.kind === "code" ? line : details.kind === "heading" ? oneLine(line) : tidy(line);
    if (text && builder.add(marker + text, details)) marker = "";
    line = "";
  };
  const visit = (node: Node, around: Details, place = 0) => {
    if (node.nodeType === TEXT_NODE) {
      line += around.kind === "code" ? node.textContent : node.textContent!.replace(/\s+/g, " ");
    }
    const element = node as Element;
    const name = element.localName;
    if (node.nodeType !== ELEMENT_NODE || name === "title") return;
    if (name === "br") line += "\n";
    // Without a sign, 10² would read as 102.
    if (name === "sup" && /\d$/.test(line) && /^[-−\d]/.test(element.textContent)) line += "^";
    const isBlock = BLOCKS.has(name) && around.kind !== "code";
    if (isBlock) flush(around);
    if (name === "table" && addRows(builder, element)) return;
    if (name === "li" && element.parentElement?.localName === "ol") marker = `${place}. `;
    const level = Number(/^h([1-6])$/.exec(name)?.[1]);
    const kind = name === "pre" ? "code" : name === "li" ? "list-item" : undefined;
    const own: Details = level ? { kind: "heading", level } : kind ? { kind } : around;
    let count = Number(element.getAttribute("start") ?? 1) - 1;
    for (const inner of element.childNodes) visit(inner, own, (count += Number((inner as Element).localName === "li")));
    if (isBlock) flush(own);
    else if (BLOCKS.has(name)) line += "\n";
    if (name === "li") marker = "";
  };
  visit(root, { kind: "paragraph" });
  flush({ kind: "paragraph" });
}
