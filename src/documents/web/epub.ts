import { GainfulError } from "../../core/errors.ts";
import { decode } from "../decode.ts";
import { LONGEST_HEADING } from "../passages.ts";
import type { Reader } from "../reader.ts";
import { oneLine, TextBuilder } from "../text-builder.ts";
import { Package, within } from "../xml.ts";
import { addElement, parseBody } from "./blocks.ts";

const ENCRYPTION = "META-INF/encryption.xml";

/** XHTML may close any element in its opening tag, and HTML would take the rest of the chapter for its content. */
function asHtml(xhtml: string): string {
  return xhtml.replace(/<(?!br\b)([\w:]+)(\s[^<>]*)?\/>/g, "<$1$2></$1>");
}

/** EPUB books: the chapters in reading order. */
export const read: Reader = async (bytes) => {
  const file = await Package.open(bytes);
  const path = within(await file.xml("META-INF/container.xml"), "rootfile")[0]?.attributes["full-path"] ?? "content";
  const book = await file.xml(path);
  const items = new Map(within(book, "item").map(({ attributes }) => [attributes.id, attributes]));
  const chapters = within(book, "itemref")
    .map(({ attributes }) => items.get(attributes.idref) ?? {})
    .filter((item) => item["media-type"]?.includes("html") && !item.properties?.split(" ").includes("nav"))
    .map(({ href = "" }) => Package.resolve(href, path));
  const locked = file.has(ENCRYPTION) ? within(await file.xml(ENCRYPTION), "CipherReference") : [];
  if (locked.some(({ attributes }) => chapters.includes(Package.resolve(attributes.URI ?? "", "")))) {
    throw new GainfulError("unreadable", "It is locked by DRM. Only a copy without DRM can be read.");
  }
  const builder = new TextBuilder();
  for (const chapter of new Set(chapters.filter((one) => file.has(one)))) {
    const content = await file.part(chapter).bytes();
    addElement(builder, parseBody(asHtml(decode(content))));
  }
  const missing = chapters.filter((chapter) => !file.has(chapter));
  const title = oneLine(within(book, "title")[0]?.text ?? "").slice(0, LONGEST_HEADING) || undefined;
  return {
    ...builder,
    title,
    warnings: missing.length ? [`Chapters missing from the file: ${missing.join(", ")}.`] : [],
  };
};
