import { type Passage, placeOf, type Span } from "../../core/documents.ts";
import { openDocument } from "../state/viewer.ts";

interface Props {
  source: Pick<Passage, "document" | "page">;
  spans: Span[];
  label?: string;
}

/** Where some evidence stands. It opens the document there. */
export function Place({ source, spans, label = placeOf(source) }: Props) {
  const open = (event: Event) => {
    event.stopPropagation();
    openDocument(source.document, spans);
  };
  return (
    <button type="button" class="place-link" onClick={open}>
      {label}
    </button>
  );
}

/** Props that make a click anywhere in an element do what its `Place` does, unless text is being selected. */
export function opening(document: string, spans: Span[]) {
  const onClick = (event: Event) => {
    event.stopPropagation();
    if (getSelection()?.isCollapsed) openDocument(document, spans);
  };
  return { class: "opens", onClick };
}
