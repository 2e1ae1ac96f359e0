import { signal } from "@preact/signals";

const isLab = () => location.hash === "#lab";

/** The address says which page is open, so that Back and a reload keep to it. */
export const inLab = signal(isLab());

addEventListener("hashchange", () => (inLab.value = isLab()));
