import { checkLimit } from "../limits.ts";
import type { Reader } from "../reader.ts";
import { addTable, laidOut } from "../table.ts";
import { TextBuilder } from "../text-builder.ts";
import { child, childrenOf, within, type Xml } from "../xml.ts";
import { addGraphic, paragraphsOf } from "./drawings.ts";
import { Links } from "./links.ts";

const FURNITURE = ["sldNum", "dt", "ftr", "hdr", "sldImg"];

const roleOf = (shape: Xml) => child(shape, "nvSpPr", "nvPr", "ph")?.attributes.type ?? "";
const isTitle = (shape: Xml) => /^(?:ctrT|t)itle$/.test(roleOf(shape));

/** The shapes and frames in a tree, out of their groups. */
function shapesOf(tree: Xml | undefined): Xml[] {
  return (tree?.children ?? []).flatMap((node) => {
    if (node.name === "sp" || node.name === "graphicFrame") return FURNITURE.includes(roleOf(node)) ? [] : [node];
    return shapesOf(child(node, "Choice") ?? node);
  });
}

function addSlideTable(builder: TextBuilder, table: Xml, page: number): void {
  const listed = childrenOf(table, "tr").map((row) =>
    childrenOf(row, "tc")
      .filter(({ attributes: { hMerge, vMerge } }) => !/1|true/.test(`${hMerge}${vMerge}`))
      .map((cell) => ({
        text: paragraphsOf(cell).join(" "),
        across: Number(cell.attributes.gridSpan ?? 1),
        down: Number(cell.attributes.rowSpan ?? 1),
      })),
  );
  addTable(builder, { rows: laidOut(listed), page });
}

/** PowerPoint decks: a page for each slide, with its title, its shapes and then its notes. */
export const read: Reader = async (bytes) => {
  const { path, links } = await Links.main(bytes, "ppt/presentation.xml");
  const parts = childrenOf(child(await links.file.xml(path), "sldIdLst"), "sldId").flatMap(
    (id) => links.path(id) ?? [],
  );
  checkLimit("pages", parts.length);
  const builder = new TextBuilder();
  for (const [i, part] of parts.entries()) {
    const page = i + 1;
    const [shapes, own] = [shapesOf(await links.file.xml(part)), await Links.of(links.file, part)];
    const title = shapes.filter(isTitle).flatMap(paragraphsOf).join(" ").replaceAll("\n", " ");
    builder.add(title || `Slide ${page}`, { kind: "heading", level: 1, page });
    for (const shape of shapes.filter((one) => !isTitle(one))) {
      for (const text of paragraphsOf(child(shape, "txBody"))) builder.add(text, { kind: "list-item", page });
      for (const graphic of within(shape, "graphicData")) {
        for (const table of childrenOf(graphic, "tbl")) addSlideTable(builder, table, page);
        await addGraphic(builder, own, graphic, page);
      }
    }
    const notes = shapesOf(await own.first("notesSlide")).flatMap(paragraphsOf);
    if (notes.length) builder.add(`Notes: ${notes.join("\n")}`, { kind: "paragraph", page });
  }
  const wordless = builder.text.split("\n\n").every((block) => /^Slide \d+$/.test(block));
  return wordless ? new TextBuilder() : builder;
};
