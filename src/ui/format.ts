import { headingOf } from "../core/documents.ts";

export function score(value: number): string {
  return value
    .toFixed(1)
    .replace(/^-0\.0$/, "0.0")
    .replace("-", "−");
}

/** The last part of a title, which tells the passages of one document apart. */
export function heading({ title, document }: { title: string; document: string }): string {
  return headingOf(title) || document;
}
