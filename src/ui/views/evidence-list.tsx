import { useLayoutEffect, useRef } from "preact/hooks";
import { excerptText, inDocument, passageKey, type Span } from "../../core/documents.ts";
import { heading } from "../format.ts";
import { inGainOrder, type Row, spansOf } from "../rows.ts";
import { inquiry, rows, type Side } from "../state/asking.ts";
import { opening, Place } from "./place.tsx";
import { Movement, RowScores } from "./scores.tsx";

/** Characters shown on each side of a highlight, and of a passage that has none. */
const AROUND = 160;
const WHOLE = 1200;

function PassageText({ text, mark }: { text: string; mark?: Span }) {
  if (!mark) return <p dir="auto">{text.length > WHOLE ? `${text.slice(0, WHOLE)}…` : text}</p>;
  const [before, after] = [text.slice(0, mark.start), text.slice(mark.end)];
  return (
    <p dir="auto">
      {before.length > AROUND ? `…${before.slice(-AROUND).replace(/^\S*/, "")}` : before}
      <mark>{text.slice(mark.start, mark.end)}</mark>
      {after.length > AROUND ? `${after.slice(0, AROUND).replace(/\S*$/, "")}…` : after}
    </p>
  );
}

function Item({ row, side, place }: { row: Row; side: Side; place: number }) {
  const { key, passage, candidate } = row;
  const evidence = (side === "gain" && candidate?.evidence) || [];
  const context = (side === "gain" && candidate?.context) || [];
  const answer = inquiry.value?.[side];
  const given = typeof answer === "object" && answer.passages.some(({ id }) => id === passage.id);
  return (
    <li data-key={key} data-side={given ? side : undefined} {...opening(passage.document, spansOf(row, side))}>
      <span class="place" aria-hidden="true">
        {place}
      </span>
      <div class="body">
        <header>
          <h3>{heading(passage)}</h3>
          <Place source={passage} spans={spansOf(row, side)} />
          {side === "gain" && <Movement row={row} />}
          {given && <span class="tag solid">given to the model</span>}
        </header>
        {context
          .filter((excerpt) => passageKey(excerpt.passage) !== key)
          .map((excerpt) => (
            <p key={`${passageKey(excerpt.passage)} ${excerpt.start}`} class="via" dir="auto">
              With <Place source={excerpt.passage} spans={[inDocument(excerpt)]} label={heading(excerpt.passage)} />:{" "}
              <mark {...opening(excerpt.passage.document, [inDocument(excerpt)])}>{excerptText(excerpt)}</mark>
            </p>
          ))}
        <PassageText text={passage.text} mark={evidence.at(-1)} />
      </div>
      <RowScores row={row} />
    </li>
  );
}

/** Slides each item from where it was at the last render to where it is now. */
function useSliding() {
  const list = useRef<HTMLOListElement>(null);
  const tops = useRef(new Map<string | undefined, number>());
  useLayoutEffect(() => {
    const items = [...(list.current?.children ?? [])] as HTMLElement[];
    const before = tops.current;
    tops.current = new Map(items.map((item) => [item.dataset.key, item.offsetTop]));
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const item of items) {
      const shift = (before.get(item.dataset.key) ?? item.offsetTop) - item.offsetTop;
      if (shift)
        item.animate({ translate: [`0 ${shift}px`, "0 0"] }, { duration: 320, easing: "cubic-bezier(.2,.8,.2,1)" });
    }
  });
  return list;
}

export function EvidenceList({ side }: { side: Side }) {
  const list = useSliding();
  return (
    <ol ref={list} class="evidence-list">
      {(side === "gain" ? inGainOrder(rows.value) : rows.value).map((row, i) => (
        <Item key={row.key} row={row} side={side} place={i + 1} />
      ))}
    </ol>
  );
}
