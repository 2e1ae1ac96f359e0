import { computed, signal } from "@preact/signals";
import { type AnswerLength, lengthFor } from "../../answer/prompts.ts";
import type { Answer } from "../../answer/reply.ts";
import type { Hit } from "../../core/documents.ts";
import { messageOf } from "../../core/errors.ts";
import type { Recalled } from "../../engine/engine.ts";
import type { Ranking } from "../../engine/selection.ts";
import type { Surveying } from "../../engine/survey.ts";
import { type Row, toRows } from "../rows.ts";
import { recordTurn, turns } from "./conversation.ts";
import { documents, engine, modelsReady } from "./engine.ts";
import { settleAhead, startAhead } from "./head-start.ts";

export type Side = "relevance" | "gain";

export interface Inquiry {
  asked: string;
  /** As it is searched for. */
  question: string;
  asTyped: boolean;
  length?: AnswerLength;
  surveying?: Surveying;
  keywordHits?: Hit[];
  ranking?: Ranking;
  /** Each side's text so far, and then its checked answer. */
  relevance?: string | Answer;
  gain?: string | Answer;
  /** The pseudo-passage so far, then scored, or `null` if the model does not know. */
  memory?: string | Recalled | null;
  stopped?: boolean;
  error?: string;
}

export interface Measuring {
  answer: string;
  /** Without evidence, and then for each row in turn. */
  gains: number[];
  error?: string;
}

export const view = signal<Side | "both">("gain");
export const length = signal<AnswerLength | "auto">("auto");
/** The documents that are ticked. With none, a question goes to all. */
export const chosen = signal<string[]>([]);
export const scope = computed(() => chosen.value.filter((name) => documents.value.some((one) => one.name === name)));
const currentScope = () => ({ documents: scope.value.length ? scope.value : undefined });
export const inquiry = signal<Inquiry | undefined>(undefined);
export const measuring = signal<Measuring | undefined>(undefined);

const ranking = computed(() => inquiry.value?.ranking);
const keywordHits = computed(() => inquiry.value?.keywordHits);
export const rows = computed<Row[]>(() => toRows(ranking.value, keywordHits.value));

/** The conversation's turns before the question on screen. */
export const earlierTurns = computed(() =>
  turns.value.filter(({ asked }, i, all) => i < all.length - 1 || asked !== inquiry.value?.asked),
);

export const isAnswering = computed(() => {
  const now = inquiry.value;
  return !!now && !now.stopped && !now.error && !(typeof now.gain === "object" && typeof now.relevance === "object");
});

let asking = new AbortController();
let measurement = new AbortController();
let recalling = new AbortController();

export function clearQuestion(): void {
  asking.abort();
  measurement.abort();
  inquiry.value = undefined;
  measuring.value = undefined;
}

/** Work that was called off must not write to the question that has taken its place. */
function updater(signal: AbortSignal) {
  return (change: Partial<Inquiry>) => {
    if (!signal.aborted) inquiry.value &&= { ...inquiry.value, ...change };
  };
}

export function stop(): void {
  asking.abort();
  inquiry.value &&= { ...inquiry.value, stopped: true };
}

/** The signal of the question on screen. */
export function currentSignal(): AbortSignal {
  return asking.signal;
}

/** Shows a finished answer. The conversation keeps that of the side on screen. */
export async function showAnswer(side: Side, answer: Answer): Promise<void> {
  const { asked } = inquiry.value!;
  inquiry.value &&= { ...inquiry.value, [side]: answer };
  if (side === (view.value === "relevance" ? "relevance" : "gain")) await recordTurn({ asked, answer });
}

/** Chooses evidence for a question that has yet to be asked, if nothing else wants the processor. */
export function anticipate(typed: string): void {
  startAhead(typed, async (signal) => {
    if (!modelsReady.value || isAnswering.value) return;
    const { api } = await engine();
    const question = await api.queryFor(
      typed,
      turns.value.slice(-1).map(({ answer }) => answer),
    );
    await api.rank(question, currentScope(), { signal });
  });
}

/**
 * Both sides are worked out, the one on screen first, so that the toggle has nothing left to wait for. A follow-up is
 * made to stand alone, unless it is wanted `asTyped`.
 */
export async function ask(asked: string, asTyped = false): Promise<void> {
  clearQuestion();
  asking = new AbortController();
  const { signal } = asking;
  inquiry.value = { asked, question: asked, asTyped };
  const [show, headStart] = [updater(signal), settleAhead(asked)];
  try {
    const { api } = await engine();
    const history = asTyped ? [] : earlierTurns.value.slice(-1).map(({ answer }) => answer);
    const question = await api.queryFor(asked, history);
    const within = currentScope();
    show({ question, length: lengthFor(question, length.value) });
    const hits = await api.searchKeywords(question, within);
    const surveyed = await api.survey(question, within, { signal, report: (surveying) => show({ surveying }) });
    if (!surveyed) show({ keywordHits: hits });
    await headStart;
    const ranked = surveyed
      ? undefined
      : await api.rank(question, within, { signal, report: (ranking) => show({ ranking }) });
    for (const select of view.value === "relevance"
      ? (["relevance", "gain"] as const)
      : (["gain", "relevance"] as const)) {
      const report = (text: string) => show({ [select]: text });
      const answer = surveyed ?? (await api.answer(ranked!, { length: length.value, select }, { signal, report }));
      if (!signal.aborted) await showAnswer(select, answer);
    }
    if (!signal.aborted) await recall();
  } catch (error) {
    show({ error: messageOf(error) });
  }
}

export function askAgain(): void {
  if (inquiry.value) void ask(inquiry.value.asked, inquiry.value.asTyped);
}

/** The pseudo-passage is written last, and gives way to anything that the user asks for. */
async function recall(): Promise<void> {
  const now = inquiry.value;
  if (!now?.ranking || isAnswering.value || typeof now.memory === "object") return;
  recalling.abort();
  recalling = new AbortController();
  const signal = AbortSignal.any([asking.signal, recalling.signal]);
  const show = updater(signal);
  try {
    const { api } = await engine();
    show({ memory: (await api.recall(now.ranking, { signal, report: (memory) => show({ memory }) })) ?? null });
  } catch (error) {
    show({ error: messageOf(error) });
  }
}

export async function measure(answer: string): Promise<void> {
  recalling.abort();
  measurement.abort();
  measurement = new AbortController();
  const { signal } = measurement;
  const show = (change: Partial<Measuring>) => {
    if (!signal.aborted) measuring.value = { answer, gains: [], ...change };
  };
  show({});
  try {
    const known = { question: inquiry.value?.question ?? "", answer };
    const candidates = [[], ...rows.value.map(({ candidate }) => candidate?.evidence ?? [])];
    const { api } = await engine();
    await api.measure(known, candidates, { signal, report: (gains) => show({ gains }) });
    await api.confirm([{ question: known.question, answers: [answer] }]);
  } catch (error) {
    show({ error: messageOf(error) });
  }
  if (!signal.aborted) await recall();
}
