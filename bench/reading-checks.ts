import type { DocumentText } from "../src/core/documents.ts";

interface Located {
  page?: number;
  slide?: number;
}

/** A row of `expected.jsonl`. */
export interface Expected {
  file: string;
  password?: string;
  must: (Located & { text: string })[];
  order: { first: string; then: string }[];
  rows: (Located & { cells: string[]; any_order?: boolean })[];
  must_not: string[];
  once: string[];
  questions: { q: string; answer: string; evidence: string }[];
}

/** The form in which texts are compared. Thousands separators may be there or not. */
export function squeezed(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[\u2010\u2011]/g, "-")
    .replace(/[\s\p{Cf}]|(?<=\d),(?=\d{3})/gu, "");
}

export function holdsInOrder(text: string, parts: string[]): boolean {
  let from = 0;
  return parts.map(squeezed).every((part) => {
    const found = text.indexOf(part, from);
    from = found + part.length;
    return found >= 0;
  });
}

/** Each check's description, and whether the document passes it. */
export function check({ text, blocks }: DocumentText, expected: Expected): [string, boolean][] {
  const on = ({ page, slide = page }: Located) =>
    blocks.filter((block) => !slide || block.page === slide).map(({ start, end }) => squeezed(text.slice(start, end)));
  const whole = squeezed(text);
  const count = (phrase: string) => whole.split(squeezed(phrase)).length - 1;
  const isRow = (block: string, { cells, any_order }: Expected["rows"][number]) =>
    any_order ? cells.every((cell) => block.includes(squeezed(cell))) : holdsInOrder(block, cells);
  const each = <Item>(kind: string, items: Item[], test: (item: Item) => boolean) =>
    items.map((item): [string, boolean] => [`${kind} ${JSON.stringify(item)}`, test(item)]);
  return [
    ...each("must", expected.must, (phrase) => on(phrase).join("").includes(squeezed(phrase.text))),
    ...each("order", expected.order, ({ first, then }) => holdsInOrder(whole, [first, then])),
    ...each("row", expected.rows, (row) => on(row).some((block) => isRow(block, row))),
    ...each("must not", expected.must_not, (phrase) => count(phrase) === 0),
    ...each("once", expected.once, (phrase) => count(phrase) === 1),
  ];
}
