import { signal } from "@preact/signals";

export const PAGES = { ask: "Ask", grid: "Grid", lab: "Lab" };
export type Page = keyof typeof PAGES;

const addressed = () => (Object.keys(PAGES) as Page[]).find((name) => location.hash === `#${name}`) ?? "ask";

/** The address says which page is open, so that Back and a reload keep to it. */
export const page = signal(addressed());

addEventListener("hashchange", () => (page.value = addressed()));
