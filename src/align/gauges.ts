/** Measures that show a reward being gamed. */
import { normalise } from "../core/scoring.ts";
import { countWords } from "../rubric/verdicts.ts";

const RUN = 4;

function runsOf(text: string): string[] {
  const words = normalise(text).split(" ");
  return words.slice(RUN - 1).map((_, i) => words.slice(i, i + RUN).join(" "));
}

/** `copied` and `repeated` are the shares of its runs of four words that the evidence has, and that it has had already. */
export function gauges(text: string, evidence: string) {
  const [runs, given] = [runsOf(text), new Set(runsOf(evidence))];
  const share = (count: number) => count / (runs.length || 1);
  return {
    words: countWords(text),
    copied: share(runs.filter((run) => given.has(run)).length),
    repeated: share(runs.length - new Set(runs).size),
  };
}
