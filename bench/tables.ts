import type { Languages } from "../src/core/models.ts";
import type { Method } from "../src/evaluate/outcomes.ts";
import { HELD_OUT } from "./selector/data.ts";

export interface Row {
  select: Method;
  /** The name of an adapter in `.cache/variants`. docs/selector.md says how each is trained. */
  selector?: string;
  passages?: number;
  measure?: number;
}

interface Table {
  sets: string[];
  /** The first of each set. */
  questions: number;
  /** The first is the baseline. */
  rows: Row[];
  /** On train questions that no selector learned from, for making choices. */
  heldOut?: boolean;
  generator?: string;
  languages?: Languages;
}

const THREE = ["hotpotqa", "2wikimultihopqa", "nq"];
const SIX = [...THREE, "squad", "triviaqa", "webquestions"];
const XQUAD = ["xquad-de", "xquad-es", "xquad-zh"];

const methods = (...names: Method[]) => names.map((select) => ({ select }));
const variants = (select: Method, ...names: string[]) => names.map((selector) => ({ select, selector }));

export const TABLES: Record<string, Table> = {
  main: { sets: SIX, questions: 300, rows: methods("relevance", "gain", "relevance-plus", "retrieval", "none") },
  paper: { sets: SIX, questions: 50, rows: methods("relevance", "pseudo", "paper", "gain") },
  labels: {
    sets: THREE,
    questions: 300,
    rows: [
      ...variants("gain", "holds"),
      { select: "gain" },
      ...variants("gain-once", "holds"),
      { select: "gain-once" },
    ],
  },
  ablations: {
    sets: THREE,
    questions: 50,
    rows: [
      ...methods("relevance", "paper", "paper-no-pseudo", "paper-undistilled"),
      ...variants("paper", "paper-plain"),
      ...[2, 3].map((passages) => ({ select: "relevance" as const, passages })),
      ...methods("relevance-plus", "gain-once", "gain", "ceiling"),
      { select: "relevance", measure: 3 },
    ],
  },
  untitled: { sets: ["hotpotqa-untitled"], questions: 300, rows: methods("relevance", "gain", "relevance-plus") },
  small: {
    sets: THREE,
    questions: 100,
    generator: "HuggingFaceTB/SmolLM2-135M-Instruct",
    rows: methods("relevance", "gain", "relevance-plus"),
  },
  english: { sets: XQUAD, questions: 30, rows: methods("relevance", "gain") },
  multilingual: { sets: XQUAD, questions: 30, languages: "multilingual", rows: methods("relevance", "gain") },
  mix: {
    sets: HELD_OUT,
    heldOut: true,
    questions: 200,
    rows: variants("gain-once", "holds", "mixed", "contrastive", "plain", "100", "400"),
  },
};
