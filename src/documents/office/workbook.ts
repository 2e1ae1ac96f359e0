import type { Row } from "../header.ts";
import type { Reader } from "../reader.ts";
import { addSheet } from "../table.ts";
import { oneLine, TextBuilder } from "../text-builder.ts";
import { child, childrenOf, within, type Xml } from "../xml.ts";
import { builtInPattern, displayed } from "./displayed.ts";
import { Links } from "./links.ts";

/** A merged range is followed this far, so that one over a whole sheet costs little. */
const [WIDEST_MERGE, TALLEST_MERGE] = [100, 1000];

/** "C7" as its row and column, from 0. */
function placeOf(reference: string): [number, number] {
  let [column, i] = [0, 0];
  for (; reference.charCodeAt(i) >= 65; i++) column = column * 26 + reference.charCodeAt(i) - 64;
  return [Number(reference.slice(i)) - 1, column - 1];
}

/** A string's runs, without the readings that Japanese text carries. Control characters are written as `_x000D_`. */
function stringOf(item: Xml | undefined): string {
  const runs = [item, ...childrenOf(item, "r")].map((run) => child(run, "t")?.text ?? "");
  return oneLine(
    runs.join("").replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16))),
  );
}

async function cellReader(links: Links, workbook: Xml): Promise<(cell: Xml) => string> {
  const strings: string[] = [];
  for (const path of links.paths("sharedStrings")) {
    await links.file.xml(path, (item) => item.name === "si" && strings.push(stringOf(item)) > 0);
  }
  const styles = await links.first("styles");
  const own = new Map(
    childrenOf(child(styles, "numFmts"), "numFmt").map(({ attributes }) => [
      attributes.numFmtId,
      attributes.formatCode,
    ]),
  );
  const patterns = childrenOf(child(styles, "cellXfs"), "xf").map(
    ({ attributes: { numFmtId = "0" } }) => own.get(numFmtId) ?? builtInPattern(Number(numFmtId)),
  );
  const from1904 = /^(?:1|true)$/.test(child(workbook, "workbookPr")?.attributes.date1904 ?? "");
  return (cell) => {
    const { t: type = "n", s: style = "0" } = cell.attributes;
    const value = child(cell, "v")?.text ?? "";
    if (type === "inlineStr") return stringOf(child(cell, "is"));
    if (!value) return "";
    if (type === "s") return strings[Number(value)] ?? "";
    if (type === "b") return value === "1" ? "TRUE" : "FALSE";
    return oneLine(type === "n" ? displayed(value, patterns[Number(style)] ?? "General", from1904) : value);
  };
}

function merge(rows: Map<number, Row>, range: string): void {
  const [first = "", last = first] = range.split(":");
  const [[top, left], [bottom, right]] = [placeOf(first), placeOf(last)];
  const cell = rows.get(top)?.[left];
  for (let line = top; cell && line <= Math.min(bottom, top + TALLEST_MERGE); line++) {
    const row = rows.get(line) ?? [];
    for (let column = left; column <= Math.min(right, left + WIDEST_MERGE); column++) row[column] = cell;
  }
}

/** Excel workbooks: each sheet under its name, with values as they are displayed. */
export const read: Reader = async (bytes) => {
  const { path, links } = await Links.main(bytes, "xl/workbook.xml");
  const workbook = await links.file.xml(path);
  const textOf = await cellReader(links, workbook);
  const builder = new TextBuilder();
  let uncalculated = 0;
  for (const sheet of within(workbook, "sheet")) {
    const part = links.path(sheet);
    if (!part) continue;
    const rows = new Map<number, Row>();
    let line = -1;
    const rest = await links.file.xml(part, (element) => {
      if (element.name !== "row") return false;
      const row: Row = [];
      let column = -1;
      line = Number(element.attributes.r ?? line + 2) - 1;
      for (const cell of childrenOf(element, "c")) {
        column = cell.attributes.r ? placeOf(cell.attributes.r)[1] : column + 1;
        const text = textOf(cell);
        if (text) row[column] = { text };
        else if (child(cell, "f") && !child(cell, "v")?.text && cell.attributes.t !== "str") uncalculated++;
      }
      if (row.length) rows.set(line, row);
      return true;
    });
    for (const { attributes } of within(rest, "mergeCell")) merge(rows, attributes.ref ?? "");
    if (rows.size) builder.add(sheet.attributes.name ?? "", { kind: "heading", level: 1 });
    addSheet(
      builder,
      [...rows].flatMap(([at, row]) => (rows.has(at - 1) ? [row] : [[], row])),
    );
  }
  const warning = `Formulas with no saved result were left out: ${uncalculated}. Open and save the file to add them.`;
  return { ...builder, warnings: uncalculated ? [warning] : [] };
};
