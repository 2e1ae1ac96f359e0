import type { Row } from "../header.ts";
import { addTable } from "../table.ts";
import { oneLine, type TextBuilder, tidy } from "../text-builder.ts";
import { child, childrenOf, within, type Xml } from "../xml.ts";
import { displayed } from "./displayed.ts";
import type { Links } from "./links.ts";

function textOf(node: Xml): string {
  if (node.name === "br") return "\n";
  return node.name === "t" ? node.text : (child(node, "Choice") ?? node).children.map(textOf).join("");
}

/** The paragraphs of a shape, a table's cell or a diagram. */
export function paragraphsOf(shape: Xml | undefined): string[] {
  return within(shape, "p")
    .map((paragraph) => tidy(textOf(paragraph)))
    .filter(Boolean);
}

function pointsOf(data: Xml | undefined): Map<string | undefined, { text: string }> {
  const pattern = within(data, "formatCode")[0]?.text;
  // Of categories on several levels, the innermost come first.
  const points = within(data, "pt").toReversed();
  const shown = (value = "") => ({ text: oneLine(pattern ? displayed(value, pattern) : value) });
  return new Map(points.map((point) => [point.attributes.idx, shown(child(point, "v")?.text)]));
}

/** A chart as its title and a table of what it plots. */
function addChart(builder: TextBuilder, chart: Xml, page?: number): void {
  builder.add(paragraphsOf(child(chart, "chart", "title")).join(" "), { kind: "paragraph", ...(page && { page }) });
  const series = within(chart, "ser");
  const categories = pointsOf(child(series[0], "cat") ?? child(series[0], "xVal"));
  const values = series.map((one) => pointsOf(child(one, "val") ?? child(one, "yVal")));
  const header: Row = [undefined, ...series.map((one) => ({ text: within(child(one, "tx"), "v")[0]?.text ?? "" }))];
  const rows = [...categories].toReversed().map(([place, name]) => [name, ...values.map((one) => one.get(place))]);
  addTable(builder, { rows: [header, ...rows], headerRows: 1, page });
}

/** Adds the chart or diagram that a frame holds, if any. Their text lies in parts of their own. */
export async function addGraphic(builder: TextBuilder, links: Links, graphic: Xml, page?: number): Promise<void> {
  const linked = (name: string, attribute: string) =>
    childrenOf(graphic, name)
      .flatMap((node) => links.path(node, attribute) ?? [])
      .filter((path) => links.file.has(path));
  for (const path of linked("chart", "id")) addChart(builder, await links.file.xml(path), page);
  for (const path of linked("relIds", "dm")) {
    const points = paragraphsOf(await links.file.xml(path));
    for (const point of points) builder.add(point, { kind: "list-item", ...(page && { page }) });
  }
}
