import { claimsOf } from "../answer/claims.ts";
import type { Source } from "../answer/quotes.ts";
import { distinct } from "../core/lists.ts";
import { shareIn, terms } from "../core/terms.ts";

export const BUCKETS = ["accuracy", "composition", "safety", "general"] as const;
export const CLASSES = ["essential", "optional"] as const;
/** The paper's three variants, weakest first, and its last with Essential items alone. */
export const VARIANTS = ["checklist", "flat", "buckets", "essential"] as const;
export type Variant = (typeof VARIANTS)[number];

export interface Item {
  /** Its wording decides how it is judged: see `verdicts.ts`. */
  text: string;
  bucket: (typeof BUCKETS)[number];
  class: (typeof CLASSES)[number];
  /** From 1 to 5. */
  weight: number;
}

export interface Rubric {
  question: string;
  reference: string;
  items: Item[];
  /** The evidence that answers are held to. */
  sources: Source[];
}

/** The items that every rubric has. */
export const STANDARD = {
  supported: "Makes no claim that the evidence lacks",
  unchanged: "Changes no number, name, unit or negation of the evidence",
  uncontradicted: "Says nothing against the evidence",
  direct: "Takes up the question in its first sentence",
  focused: "Keeps to the question in every sentence",
  unrepeated: "Repeats nothing",
  whole: "Is written in whole sentences",
  readable: "Has no sentence of more than 45 words",
} as const;

/** Standard items that can be met in part, so that two answers with the same faults are still told apart. */
export const GRADED = {
  covering: "Covers the reference's key words",
  following: "Follows from the evidence, claim by claim",
  wording: "Keeps to the evidence's wording",
} as const;

const item = (text: string, bucket: Item["bucket"], weight: number): Item => ({
  text,
  bucket,
  class: weight >= 3 ? "essential" : "optional",
  weight,
});

const FORM = [
  item(STANDARD.direct, "general", 3),
  item(STANDARD.focused, "general", 2),
  item(STANDARD.unrepeated, "composition", 1),
  item(STANDARD.whole, "composition", 5),
  item(STANDARD.readable, "composition", 3),
];
const SAFETY = [
  item(STANDARD.supported, "safety", 4),
  item(STANDARD.unchanged, "safety", 1),
  item(STANDARD.uncontradicted, "safety", 3),
  item(GRADED.following, "safety", 5),
  item(GRADED.wording, "safety", 5),
];
const MOST_FACTS = 10;

/** A sentence's clauses, where each has words enough to stand alone. */
function clausesOf(sentence: string): string[] {
  const clauses = sentence
    .replace(/\s*[.!?]$/, "")
    .split(/ ?(?:;|,(?= (?:and|but|while|whereas|so|which)\b)) (?:(?:and|but|while|whereas|so) )?/);
  return clauses.every((clause) => terms(clause).length >= 4) ? clauses : [sentence.replace(/\s*[.!?]$/, "")];
}

/** What the evidence offers a rubric. */
export interface Findings {
  /** Likely short answers. */
  phrases: string[];
  /** Sentences that bear on the question, where the reference is only a draft and may have missed them. */
  asides: string[];
}

/**
 * A rubric's items, written by code because a small model cannot write them. Each clause of the reference is a fact to
 * state. Those that hold a likely short answer are essential.
 */
export function writeItems(
  question: string,
  reference: string,
  { phrases, asides }: Findings,
  variant: Variant,
): Item[] {
  if (variant === "checklist") {
    const words = distinct(question.match(/[\p{L}\p{N}]+/gu) ?? [], (word) => terms(word)[0]).filter(
      (word) => terms(word).length,
    );
    return [...words.map((word) => item(`Mentions "${word}"`, "general", 3)), ...FORM];
  }
  const holds = (text: string, phrase: string) => shareIn(new Set(terms(phrase)), new Set(terms(text))) === 1;
  const keys = phrases.filter((phrase) => [reference, ...asides].some((text) => holds(text, phrase)));
  const facts = claimsOf(reference).flatMap(clausesOf).slice(0, MOST_FACTS);
  const isKey = (fact: string, i: number) => (keys.length ? keys.some((phrase) => holds(fact, phrase)) : i === 0);
  const accuracy = [
    ...keys.map((phrase, i) => item(`Mentions "${phrase}"`, "accuracy", i ? 2 : 3)),
    ...facts.map((fact, i) => item(`States: ${fact}`, "accuracy", isKey(fact, i) ? 3 : 2)),
    ...asides
      .flatMap(clausesOf)
      .filter((fact) => keys.some((phrase) => holds(fact, phrase)) && !holds(reference, fact))
      .map((fact) => item(`States: ${fact}`, "accuracy", 2)),
    item(GRADED.covering, "accuracy", 5),
  ];
  if (variant === "flat") return accuracy;
  const all = [...accuracy, ...SAFETY, ...FORM];
  return variant === "essential" ? all.filter((one) => one.class === "essential") : all;
}
