import { appendFile, readdir, readFile } from "node:fs/promises";
import type { Known } from "../../src/collection/learned.ts";
import { ranked } from "../../src/core/lists.ts";
import type { Engine } from "../../src/engine/engine.ts";
import { gatherEvidence, wholePassages } from "../../src/engine/weigh.ts";
import { expectedScore } from "../../src/gain/spots.ts";
import type { Example, Labels } from "../../src/train/label.ts";
import { SHORT_QUESTIONS } from "../../src/train/questions.ts";
import { writtenQuestions } from "../../src/tune/written.ts";
import { openSet } from "../sets.ts";

/** How many of each train split's first rows are learned from. The later ones are held out, for making choices. */
export const LEARNED = {
  hotpotqa: 430,
  "2wikimultihopqa": 300,
  "hotpotqa-untitled": 200,
  nq: 1700,
  triviaqa: 700,
  squad: 3000,
};
type SetName = keyof typeof LEARNED;
/** The sets whose later rows are used for that, and the most rows of each. */
export const HELD_OUT = ["hotpotqa", "2wikimultihopqa", "nq"];
const HELD_OUT_ROWS = 200;

/** `gain` labels the evidence that the product proposes, and `paper` the top 20 passages and the pseudo-passage. */
export type Recipe = "gain" | "paper";
export type Asked = Known & { _id: string };

const WRITTEN = "written-";
const PAPER_PASSAGES = 20;

/** A set's train questions, or with `written-` before its name, questions that the generator writes from its corpus. */
export async function openSource(data: string, source: string, threads: number) {
  const set = source.replace(WRITTEN, "") as SetName;
  const { engine, rows } = await openSet(data, set, "train", { threads });
  async function* written(): AsyncGenerator<Asked> {
    let count = 0;
    for await (const known of writtenQuestions(engine, SHORT_QUESTIONS)) yield { ...known, _id: String(++count) };
  }
  const questions = source === set ? rows.slice(0, LEARNED[set]) : written();
  return { engine, questions, heldOut: rows.slice(LEARNED[set]).slice(0, HELD_OUT_ROWS) };
}

/** The candidates in an order that needs no gain adapter: by the locator's guesses, or by retrieval. */
export async function exampleOf(engine: Engine, recipe: Recipe, { question: asked, answers }: Known): Promise<Example> {
  const { question, retrieved, relevant } = await engine.rank(asked, { select: "relevance" });
  if (recipe === "paper") {
    const passages = retrieved.slice(0, PAPER_PASSAGES).map(({ passage }) => passage);
    const pseudo = (await engine.imagine([question])).filter((passage) => passage !== undefined);
    return { question, answers, candidates: wholePassages([...passages, ...pseudo]) };
  }
  const [scorer, locator] = [await engine.scorer(question), await engine.models.adapter("locator")];
  const { guesses, proposals } = await gatherEvidence(scorer, locator, engine.coverage(question), relevant);
  return { question, answers, candidates: ranked(proposals, ({ guess }) => expectedScore(guess.text, guesses)) };
}

function labelsFile(recipe: Recipe, source: string): URL {
  return new URL(`labels/${recipe === "paper" ? "paper-" : ""}${source}.jsonl`, import.meta.url);
}

export async function labelledSources(recipe: Recipe): Promise<string[]> {
  const names = (await readdir(new URL("labels", import.meta.url))).sort();
  const own = names.filter((name) => name.startsWith("paper-") === (recipe === "paper"));
  return own.map((name) => name.replace(/^paper-|\.jsonl$/g, ""));
}

/** By question id. */
export async function readLabels(recipe: Recipe, source: string): Promise<Map<string, Labels>> {
  const lines = (await readFile(labelsFile(recipe, source), "utf8").catch(() => "")).split("\n").filter(Boolean);
  return new Map(lines.map((line) => JSON.parse(line)).map(({ id, ...labels }) => [id, labels]));
}

export function appendLabels(recipe: Recipe, source: string, id: string, labels: Labels): Promise<void> {
  return appendFile(labelsFile(recipe, source), `${JSON.stringify({ id, ...labels })}\n`);
}
