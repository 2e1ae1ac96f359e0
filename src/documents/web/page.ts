import { Readability } from "@mozilla/readability";
import { sum } from "../../core/numbers.ts";
import { decode } from "../decode.ts";
import { LONGEST_HEADING } from "../passages.ts";
import type { Reader } from "../reader.ts";
import { oneLine, TextBuilder } from "../text-builder.ts";
import { addElement, parseBody } from "./blocks.ts";

const LANDMARKS = `nav, [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=menu], [role=menubar],
  [role=dialog], [hidden], [style*="display:none"], [style*="display: none"], .noprint, .sr-only, .visually-hidden,
  .mw-editsection, .headerlink, [id*=cookie-banner], [class*=cookie-banner], [id*=consent], [class*=cookie-consent]`;
/** These belong to the text where they stand inside an article. */
const SURROUNDINGS = "header, footer, aside, [role=complementary], #footer, .footer, #sidebar, .sidebar";
const PLACE = "data-place";
/** The share of a page's prose that the article must hold. Anything that holds this much is never taken for furniture. */
const [MOST, MUCH] = [0.75, 0.5];

const lengthOf = (element: Element) => element.textContent.replace(/\s+/g, "").length;
const linksIn = (element: Element) => [...element.querySelectorAll("a[href]")];
const proseIn = (element: Element) => lengthOf(element) - sum(linksIn(element).map(lengthOf));

function isMenu(element: Element): boolean {
  return linksIn(element).length >= 3 && proseIn(element) < 0.1 * lengthOf(element);
}

/**
 * The element around what Readability takes for the article. Its own copy of the article is not used, since that loses
 * tables and lists, and nor is its choice if it would leave much prose out.
 */
function articleIn(body: HTMLElement): Element {
  const elements = [...body.querySelectorAll("*")];
  for (const [i, element] of elements.entries()) element.setAttribute(PLACE, String(i));
  const options = { serializer: (node: Node) => node as Element };
  const found = new Readability(parseBody(body.innerHTML).ownerDocument, options).parse()?.content;
  const kept = [...(found?.querySelectorAll(`[${PLACE}]`) ?? [])].map(
    (one) => elements[Number(one.getAttribute(PLACE))]!,
  );
  let around: Element = kept[0] ?? body;
  for (const element of kept) while (!around.contains(element)) around = around.parentElement!;
  const enough = MOST * proseIn(body);
  while (around !== body && proseIn(around) < enough) around = around.parentElement!;
  return around.closest("table, ul, ol") ?? around;
}

/** Web pages: the article, without the navigation around it. */
export const read: Reader = (bytes) => {
  const body = parseBody(decode(bytes));
  const [stated, heading] = ["title", "h1"].map((name) => oneLine(body.querySelector(name)?.textContent ?? ""));
  const prose = proseIn(body);
  const furniture = [
    ...body.querySelectorAll(LANDMARKS),
    ...[...body.querySelectorAll(SURROUNDINGS)].filter((one) => !one.closest("article, main, section, [role=main]")),
    ...[...body.querySelectorAll("footer")].filter((one) => linksIn(one).length),
  ];
  for (const element of furniture) if (proseIn(element) < MUCH * prose) element.remove();
  const main = body.querySelector("main, [role=main]");
  const article = main && proseIn(main) >= MUCH * proseIn(body) ? main : articleIn(body);
  if (!isMenu(article)) {
    const lists = [...article.querySelectorAll("ul, div, p, center, table")];
    for (const list of lists) if (!list.closest("td, th") && !list.querySelector("th") && isMenu(list)) list.remove();
  }
  const title = [heading && stated?.includes(heading) ? heading : stated, heading].find(
    (name) => name && name.length <= LONGEST_HEADING,
  );
  const builder = new TextBuilder();
  if (!article.querySelector("h1")) builder.add(heading ?? "", { kind: "heading", level: 1 });
  addElement(builder, article);
  return { ...builder, title };
};
