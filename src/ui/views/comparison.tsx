import { excerptText, passageKey } from "../../core/documents.ts";
import { heading } from "../format.ts";
import { inGainOrder, type Row, spansOf } from "../rows.ts";
import { rows, type Side } from "../state/asking.ts";
import { opening, Place } from "./place.tsx";
import { Movement, RowScores, Scores } from "./scores.tsx";

function Column({ side, order }: { side: Side; order: Row[] }) {
  return (
    <ol data-side={side} aria-label={side === "gain" ? "By predicted gain" : "By relevance"}>
      {order.map((row) => {
        const excerpt =
          side === "gain" && row.candidate?.context.findLast(({ passage }) => passageKey(passage) === row.key);
        const text = excerpt ? excerptText(excerpt) : row.passage.text.slice(0, 400);
        return (
          <li key={row.key} title={text} {...opening(row.passage.document, spansOf(row, side))}>
            <header>
              <h3>
                <span class="muted">{(side === "gain" ? row.gainRank : row.relevanceRank) ?? "–"}</span>{" "}
                <Place source={row.passage} spans={spansOf(row, side)} label={heading(row.passage)} />
              </h3>
              {side === "gain" && <Movement row={row} />}
            </header>
            <p dir="auto">{text}</p>
            {side === "gain" ? (
              <RowScores row={{ ...row, relevance: undefined }} />
            ) : (
              <Scores relevance={row.relevance} />
            )}
          </li>
        );
      })}
    </ol>
  );
}

/** Both rankings, with a line from each passage's place in one to its place in the other. */
export function Comparison() {
  const [left, right] = [rows.value, inGainOrder(rows.value)];
  const sideOf = (row: Row) => (row === right[0] ? "gain" : row === left[0] ? "relevance" : undefined);
  return (
    <div class="comparison">
      <Column side="relevance" order={left} />
      <div>
        <svg viewBox={`0 0 1 ${left.length}`} preserveAspectRatio="none" aria-hidden="true">
          {left.map((row, i) => {
            const [from, to] = [i + 0.5, right.indexOf(row) + 0.5];
            return <path key={row.key} data-side={sideOf(row)} d={`M0 ${from}C.5 ${from} .5 ${to} 1 ${to}`} />;
          })}
        </svg>
      </div>
      <Column side="gain" order={right} />
    </div>
  );
}
