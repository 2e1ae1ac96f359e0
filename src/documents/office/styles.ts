import { child, childrenOf, type Xml } from "../xml.ts";

/** Styles inherit through no more steps than this, which also ends a circle. */
const MOST_ANCESTORS = 12;
const NUMERALS = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

/** One of WordprocessingML's attributes. */
export function setting(node: Xml | undefined, attribute = "val"): string | undefined {
  return node?.attributes[`w:${attribute}`];
}

function roman(count: number): string {
  const [letters, value] = Object.entries(NUMERALS).find(([, worth]) => worth <= count) ?? [];
  return value && count < 4000 ? letters + roman(count - value) : "";
}

function numeral(count: number, style = "decimal"): string {
  const cased = (text: string) => (style.startsWith("upper") ? text.toUpperCase() : text) || String(count);
  if (style.endsWith("Roman")) return cased(roman(count));
  if (!style.endsWith("Letter") || count < 1 || count > 780)
    return String(count).padStart(style === "decimalZero" ? 2 : 0, "0");
  return cased(String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26)));
}

const keyed = (nodes: Xml[], attribute: string) => new Map(nodes.map((node) => [setting(node, attribute), node]));

/** What a Word file's styles and lists say about its paragraphs. */
export class Styles {
  private readonly styles: Map<string | undefined, Xml>;
  private readonly lists: Map<string | undefined, Xml>;
  private readonly schemes: Map<string | undefined, Xml>;
  /** The count at each level. Lists with one scheme count on from each other, unless one says where it starts. */
  private readonly counts = new Map<Xml, number[]>();
  private readonly begun = new Set<Xml>();

  constructor(styles?: Xml, numbering?: Xml) {
    this.styles = keyed(childrenOf(styles, "style"), "styleId");
    this.lists = keyed(childrenOf(numbering, "num"), "numId");
    this.schemes = keyed(childrenOf(numbering, "abstractNum"), "abstractNumId");
  }

  /** A heading's depth from 1, or 0 for the document's title. */
  headingLevel(paragraph: Xml): number | undefined {
    const name = setting(child(this.lineage(paragraph)[1], "name"))?.toLowerCase() ?? "";
    if (name === "title") return 0;
    const level = Number(/^heading (\d)$/.exec(name)?.[1] ?? Number(this.property(paragraph, "outlineLvl")) + 1);
    return level <= 9 ? level : undefined;
  }

  /** The number that Word shows before a list's next paragraph, such as "4.2" or "(b)". A bullet gives "". */
  nextLabel(paragraph: Xml): string | undefined {
    const list = this.lists.get(this.property(paragraph, "numPr", "numId") ?? "");
    const scheme = this.schemeOf(list);
    if (!list || !scheme) return undefined;
    const depth = Math.min(8, Number(this.property(paragraph, "numPr", "ilvl") ?? 0));
    const at = (nodes: Xml[], level: number) => nodes.find((node) => setting(node, "ilvl") === String(level));
    const override = (level: number) => at(childrenOf(list, "lvlOverride"), level);
    const form = (level: number) => child(override(level), "lvl") ?? at(childrenOf(scheme, "lvl"), level);
    const restart = (level: number) => setting(child(override(level), "startOverride"));
    const start = (level: number) => Number(restart(level) ?? setting(child(form(level), "start")) ?? 1);
    const counts = (this.counts.get(scheme) ?? []).slice(0, depth + 1);
    const fresh = restart(depth) !== undefined && !this.begun.has(override(depth)!);
    if (fresh) this.begun.add(override(depth)!);
    for (let level = 0; level < depth; level++) counts[level] ??= start(level);
    counts[depth] = fresh || counts[depth] === undefined ? start(depth) : counts[depth] + 1;
    this.counts.set(scheme, counts);
    const style = (level: number) => (child(form(depth), "isLgl") ? "decimal" : setting(child(form(level), "numFmt")));
    if (style(depth) === "bullet") return "";
    const pattern = setting(child(form(depth), "lvlText")) ?? "";
    return pattern.replace(/%(\d)/g, (_, place) => numeral(counts[place - 1] ?? 1, style(place - 1)));
  }

  private schemeOf(list?: Xml): Xml | undefined {
    const of = (one?: Xml) => this.schemes.get(setting(child(one, "abstractNumId")) ?? "");
    const linked = this.styles.get(setting(child(of(list), "numStyleLink")) ?? "");
    return of(linked ? this.lists.get(setting(child(linked, "pPr", "numPr", "numId"))) : list);
  }

  /** A paragraph, its style, and the styles which that is based on. */
  private lineage(paragraph: Xml): Xml[] {
    const found = [paragraph];
    let style = this.styles.get(setting(child(paragraph, "pPr", "pStyle")) ?? "");
    while (style && found.push(style) < MOST_ANCESTORS) style = this.styles.get(setting(child(style, "basedOn")) ?? "");
    return found;
  }

  private property(paragraph: Xml, ...path: string[]): string | undefined {
    return this.lineage(paragraph)
      .map((node) => setting(child(node, "pPr", ...path)))
      .find((value) => value !== undefined);
  }
}
