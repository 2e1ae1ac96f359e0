import { signal } from "@preact/signals";
import type { Span } from "../../core/documents.ts";

/** The document that is open, and the stretches of its text to highlight. */
export const viewing = signal<{ document: string; highlights: Span[] } | undefined>(undefined);

export function openDocument(document: string, highlights: Span[] = []): void {
  viewing.value = { document, highlights };
}
