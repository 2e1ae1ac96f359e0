import type { PageViewport, PDFPageProxy } from "pdfjs-dist";
import { OPS } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { TextItem } from "pdfjs-dist/types/src/display/api.d.ts";
import * as v from "valibot";
import type { Box } from "../../core/marks.ts";
import { type Marked, oneLine } from "../text-builder.ts";
import type { Page } from "./compose.ts";
import { linesOf, type Piece } from "./lines.ts";

/** Of a line's size, the shares that stand above and below its baseline. */
const [ASCENT, DESCENT] = [0.85, 0.25];
const IMAGES = [OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject];
const PATHS = [OPS.constructPath, OPS.showText, OPS.paintImageMaskXObjectGroup];

const Text = v.optional(v.nullable(v.string()));
const Annotation = v.object({
  subtype: v.string(),
  rect: v.array(v.number()),
  fieldName: Text,
  alternativeText: Text,
  fieldValue: v.optional(v.nullable(v.union([v.string(), v.array(v.string())]))),
  options: v.optional(v.array(v.object({ exportValue: v.string(), displayValue: v.string() }))),
  checkBox: v.optional(v.boolean()),
  exportValue: Text,
  buttonValue: Text,
  password: v.optional(v.boolean()),
  contentsObj: v.optional(v.object({ str: v.string() })),
});

function boxOf(corners: number[], { transform, width, height }: PageViewport, turns = 0, leftward = false): Box {
  const across = (i: number) => (transform[0]! * corners[i]! + transform[2]! * corners[i + 1]! + transform[4]!) / width;
  const down = (i: number) => (transform[1]! * corners[i]! + transform[3]! * corners[i + 1]! + transform[5]!) / height;
  const [x1, x2, y1, y2] = [across(0), across(2), down(0), down(2)];
  return {
    left: Math.min(x1, x2),
    top: Math.min(y1, y2),
    right: Math.max(x1, x2),
    bottom: Math.max(y1, y2),
    turns,
    leftward,
  };
}

function place(item: TextItem, viewport: PageViewport): Piece {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0]: number[] = item.transform;
  const vertical = item.dir === "ttb";
  const angle = Math.atan2(b, a) - (vertical ? Math.PI / 2 : 0);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const size = Math.round((10 * Math.abs(a * d - b * c)) / Math.hypot(a, b)) / 10;
  const width = vertical ? item.height : item.width;
  const [up, down] = vertical ? [size / 2, size / 2] : [ASCENT * size, DESCENT * size];
  const corners = [x + down * sin, y - down * cos, x + width * cos - up * sin, y + width * sin + up * cos];
  const turns = Math.round(viewport.rotation / 90 - angle / (Math.PI / 2)) & 3;
  return {
    // Symbol fonts put their bullets in the private use area.
    text: item.str
      .replace(/^\p{Co}$/u, "•")
      .replace(/[\u00ad\u2010]$/, "-")
      .replace(/[\p{Cc}\u00ad]/gu, ""),
    size,
    font: item.fontName,
    start: x * cos + y * sin,
    width,
    baseline: x * sin - y * cos,
    box: boxOf(corners, viewport, turns, item.dir === "rtl"),
  };
}

function entryOf(annotation: v.InferOutput<typeof Annotation>): string {
  const { subtype, fieldName, alternativeText, fieldValue, options, checkBox, contentsObj } = annotation;
  if (subtype === "FreeText") return contentsObj?.str ?? "";
  if (subtype !== "Widget")
    return ["Link", "Popup"].includes(subtype) || !contentsObj?.str ? "" : `Note: ${contentsObj.str}`;
  const own = annotation.buttonValue ?? annotation.exportValue;
  const values = [fieldValue ?? []]
    .flat()
    .filter((value) => value.trim() && value !== "Off" && (own ?? value) === value);
  const shown = values.map((value) => options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value);
  if (!shown.length || annotation.password) return "";
  return `${alternativeText || fieldName}: ${checkBox && /^(?:on|yes|\d)$/i.test(shown[0]!) ? "ticked" : shown.join(", ")}`;
}

/** A page's text layer, form and notes. */
export async function readPage(page: PDFPageProxy): Promise<Page> {
  const viewport = page.getViewport({ scale: 1 });
  const [{ items }, annotations] = await Promise.all([page.getTextContent(), page.getAnnotations()]);
  page.cleanup();
  const entries = (annotations as unknown[])
    .filter((annotation) => v.is(Annotation, annotation))
    .flatMap((annotation): Marked[] => {
      const text = oneLine(entryOf(annotation));
      return text ? [{ text, marks: [{ start: 0, end: text.length, box: boxOf(annotation.rect, viewport) }] }] : [];
    });
  const pieces = items.filter((item): item is TextItem => "str" in item && item.str.trim() !== "");
  return { lines: linesOf(pieces.map((item) => place(item, viewport))), entries };
}

/** The share of a page that its images cover, and how many paths and runs of glyphs it draws. */
export async function picturesOn(page: PDFPageProxy): Promise<{ cover: number; paths: number }> {
  const { fnArray, argsArray } = await page.getOperatorList();
  page.cleanup();
  const { width, height } = page.getViewport({ scale: 1 });
  const areaOf = ([a = 1, b = 0, c = 0, d = 1]: Iterable<number>) => Math.abs(a * d - b * c);
  // An image is drawn as the unit square.
  let [unit, cover, paths] = [1 / (width * height), 0, 0];
  const saved: number[] = [];
  for (const [i, operator] of fnArray.entries()) {
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(unit);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) unit = saved.pop() ?? unit;
    if (operator === OPS.transform) unit *= areaOf(argsArray[i]);
    if (operator === OPS.paintFormXObjectBegin) unit *= areaOf(argsArray[i][0] ?? []);
    if (IMAGES.includes(operator)) cover += unit;
    if (PATHS.includes(operator)) paths++;
  }
  return { cover, paths };
}
