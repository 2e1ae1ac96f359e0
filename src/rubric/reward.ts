import { sum } from "../core/numbers.ts";
import { BUCKETS, type Item } from "./items.ts";
import { countWords, type Verdict } from "./verdicts.ts";

type Bucket = Item["bucket"];

export interface Grade {
  /** `score` less `penalty`. */
  reward: number;
  /** From 0 to 1: what the met items are worth, as a share of the most that the rubric can give. */
  score: number;
  penalty: number;
  /** The weight that was met in each bucket, and the bucket's whole weight. */
  buckets: Record<Bucket, { met: number; of: number }>;
  verdicts: Verdict[];
}

const BUCKET_WEIGHTS: Record<Bucket, number> = { accuracy: 1, safety: 1, composition: 1, general: 0.25 };

/** Nothing up to twice the reference's length, then rising to 0.02 at three times, and faster to a cap of 0.1. */
export function lengthPenalty(ratio: number): number {
  return ratio <= 3 ? 0.02 * Math.max(0, ratio - 2) : Math.min(0.1, 0.02 + 0.03 * (ratio - 3));
}

export function gradeOf(verdicts: Verdict[], answer: string, reference: string, weights = BUCKET_WEIGHTS): Grade {
  const tally = (bucket: Bucket) => {
    const own = verdicts.filter((verdict) => verdict.bucket === bucket);
    return { met: sum(own.map(({ credit, weight }) => credit * weight)), of: sum(own.map(({ weight }) => weight)) };
  };
  const buckets = Object.fromEntries(BUCKETS.map((bucket) => [bucket, tally(bucket)])) as Grade["buckets"];
  const total = (part: "met" | "of") => sum(BUCKETS.map((bucket) => weights[bucket] * buckets[bucket][part]));
  const score = total("met") / (total("of") || 1);
  const penalty = reference ? lengthPenalty(countWords(answer) / (countWords(reference) || 1)) : 0;
  return { reward: score - penalty, score, penalty, buckets, verdicts };
}
