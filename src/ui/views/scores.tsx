import { score } from "../format.ts";
import type { Row } from "../rows.ts";
import { measuring, rows } from "../state/asking.ts";

/** `fill` is from 0 to 1. */
function Meter({ side, label, value, fill }: { side: string; label: string; value: number; fill: number }) {
  return (
    <div class="meter" data-side={side}>
      <dt>{label}</dt>
      <dd style={{ "--fill": Math.max(0.02, Math.min(1, fill)) }}>{score(value)}</dd>
    </div>
  );
}

/** Relevance logits span about this far on either side of zero. */
const RELEVANCE_RANGE = 11;

export function Scores({ relevance, gain, measured }: { relevance?: number; gain?: number; measured?: number }) {
  const best = Math.max(...rows.value.map(({ candidate }) => candidate?.gain ?? -Infinity));
  return (
    <dl class="scores">
      {relevance !== undefined && (
        <Meter side="relevance" label="Relevance" value={relevance} fill={(1 + relevance / RELEVANCE_RANGE) / 2} />
      )}
      {gain !== undefined && (
        <Meter side="gain" label="Predicted gain" value={gain} fill={Math.exp((gain - best) / 2)} />
      )}
      {measured !== undefined && (
        <Meter side="measured" label="Measured gain" value={measured} fill={Math.sqrt(2 * Math.exp(measured))} />
      )}
    </dl>
  );
}

export function RowScores({ row }: { row: Row }) {
  const measured = measuring.value?.gains[rows.value.findIndex(({ key }) => key === row.key) + 1];
  return <Scores relevance={row.relevance} gain={row.candidate?.gain} measured={measured} />;
}

/** How far gain moved a passage from its place by relevance. */
export function Movement({ row: { relevanceRank, gainRank } }: { row: Row }) {
  if (!gainRank || relevanceRank === gainRank) return null;
  if (!relevanceRank)
    return (
      <span class="tag" data-side="gain">
        found by a second search
      </span>
    );
  const up = gainRank < relevanceRank;
  return (
    <span class="tag" data-side={up ? "gain" : undefined}>
      {up ? "up" : "down"} from {relevanceRank}
    </span>
  );
}
