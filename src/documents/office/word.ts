import { LONGEST_HEADING } from "../passages.ts";
import type { Reader } from "../reader.ts";
import { addTable, laidOut, type SpanningCell } from "../table.ts";
import { oneLine, TextBuilder, tidy } from "../text-builder.ts";
import { child, childrenOf, within, type Xml } from "../xml.ts";
import { addGraphic } from "./drawings.ts";
import { Links } from "./links.ts";
import { Styles, setting } from "./styles.ts";

/** Tracked deletions, readings above Japanese text, and settings. */
const UNSEEN = new Set(["del", "moveFrom", "rt", "pPr", "rPr", "sdtPr"]);
const SIGNS: Record<string, string> = { tab: " ", ptab: " ", br: "\n", cr: "\n", noBreakHyphen: "-" };
const NOTES = ["footnote", "endnote"];

const isOn = (flag?: Xml) => !!flag && !/^(?:0|false|off)$/.test(setting(flag) ?? "");

/** What an element shows once changes are accepted. Of content that is stored in two forms, the first counts. */
function shown(node: Xml): Xml[] {
  if (node.name === "AlternateContent") return node.children.slice(0, 1);
  const hidden = isOn(child(node, "rPr", "vanish")) || child(node, "trPr", "del") || child(node, "tcPr", "cellDel");
  return hidden ? [] : node.children.filter(({ name }) => !UNSEEN.has(name));
}

/** The elements of these names, out of the content controls and insertions that they may lie in. */
function unwrapped(parent: Xml, ...names: string[]): Xml[] {
  return shown(parent).flatMap((node) => (names.includes(node.name) ? [node] : unwrapped(node, ...names)));
}

class WordText {
  private readonly styles: Styles;
  private readonly notes: Map<string, Xml>;
  title?: string;
  readonly graphics: Xml[] = [];
  /** The start of a paragraph whose end was deleted, which the next one continues. */
  private carried = "";

  constructor(styles: Styles, notes: Map<string, Xml>) {
    this.styles = styles;
    this.notes = notes;
  }

  addAll(builder: TextBuilder, parent: Xml): void {
    for (const block of unwrapped(parent, "p", "tbl")) {
      if (block.name === "p") this.addParagraph(builder, block);
      else this.addTable(builder, block);
    }
  }

  flush(builder: TextBuilder): void {
    builder.add(tidy(this.carried), { kind: "paragraph" });
    this.carried = "";
  }

  /** Text boxes and notes follow the paragraph that they hang on. */
  private addParagraph(builder: TextBuilder, paragraph: Xml): void {
    const asides: (() => void)[] = [];
    const textOf = (node: Xml): string => {
      const key = `${node.name} ${setting(node, "id")}`;
      const note = this.notes.get(key);
      if (note) {
        this.notes.delete(key);
        asides.push(() => builder.add(this.plain(note).replace(/^(?=.)/, "Note: "), { kind: "paragraph" }));
      } else if (node.name === "txbxContent") asides.push(() => this.addAll(builder, node));
      else if (node.name === "t") return node.text;
      else if (node.name === "graphicData" && (child(node, "chart") || child(node, "relIds"))) this.graphics.push(node);
      else return SIGNS[node.name] ?? shown(node).map(textOf).join("");
      return "";
    };
    this.carried += textOf(paragraph);
    if (!["del", "moveFrom"].some((change) => child(paragraph, "pPr", "rPr", change))) {
      const [label, level] = [this.styles.nextLabel(paragraph), this.styles.headingLevel(paragraph)];
      const text = this.carried.trim() && tidy(`${label ?? ""} ${this.carried}`);
      this.carried = "";
      if (level === undefined || text.length > LONGEST_HEADING) {
        builder.add(text, { kind: label === undefined ? "paragraph" : "list-item" });
      } else if (builder.add(oneLine(text), { kind: "heading", level: level || 1 }) && level === 0) {
        this.title ??= oneLine(text);
      }
    }
    for (const add of asides) add();
  }

  private addTable(builder: TextBuilder, table: Xml): void {
    const rows = unwrapped(table, "tr").filter((row) => shown(row).length);
    const cells = rows.map((row) => unwrapped(row, "tc"));
    // A single column is a frame around text.
    if (cells.every(({ length }) => length < 2)) {
      this.addAll(builder, { ...table, children: cells.flat() });
      return;
    }
    const above: SpanningCell[] = [];
    const listed = rows.map((row, i) => {
      let column = Number(setting(child(row, "trPr", "gridBefore")) ?? 0);
      const own: SpanningCell[] = column ? [{ text: "", across: column }] : [];
      for (const cell of cells[i]!) {
        const merged = child(cell, "tcPr", "vMerge");
        const across = Number(setting(child(cell, "tcPr", "gridSpan")) ?? 1);
        const upper = merged && setting(merged) !== "restart" ? above[column] : undefined;
        if (upper) upper.down = (upper.down ?? 1) + 1;
        else own.push((above[column] = { text: this.plain(cell), across }));
        column += across;
      }
      return own;
    });
    const marked = rows.findIndex((row) => !isOn(child(row, "trPr", "tblHeader")));
    const isBold = (cell: Xml) => within(cell, "r").every((run) => isOn(child(run, "rPr", "b")));
    const bold = cells[0]!.every(isBold) && !cells[1]?.every(isBold) && listed[0]!.every(({ text }) => text);
    const headerRows = marked > 0 ? marked : bold && listed[0]!.length === listed[1]?.length ? 1 : undefined;
    addTable(builder, { rows: laidOut(listed), headerRows });
  }

  private plain(parent: Xml): string {
    const inner = new TextBuilder();
    this.addAll(inner, parent);
    this.flush(inner);
    return inner.text;
  }
}

/** Word files, with tracked changes accepted and clauses numbered as Word shows them. */
export const read: Reader = async (bytes) => {
  const { path, links } = await Links.main(bytes, "word/document.xml");
  const notes = new Map<string, Xml>();
  for (const kind of NOTES) {
    for (const note of childrenOf(await links.first(`${kind}s`), kind)) {
      notes.set(`${kind}Reference ${setting(note, "id")}`, note);
    }
  }
  const text = new WordText(new Styles(await links.first("styles"), await links.first("numbering")), notes);
  const builder = new TextBuilder();
  await links.file.xml(path, (block, parent) => {
    if (parent.name === "body") text.addAll(builder, { ...parent, children: [block] });
    return parent.name === "body";
  });
  text.flush(builder);
  for (const graphic of text.graphics) await addGraphic(builder, links, graphic);
  // A header may be the only place that gives a reference or a date, so each is kept once.
  const margins = new Set<string>();
  for (const part of [...links.paths("header"), ...links.paths("footer")]) {
    const margin = new TextBuilder();
    text.addAll(margin, await links.file.xml(part));
    if (/\p{L}/u.test(margin.text.replace(/\b(?:page|of)\b/gi, ""))) margins.add(margin.text);
  }
  for (const margin of margins) builder.add(margin, { kind: "paragraph" });
  return { ...builder, title: text.title };
};
