import { bootstrapInterval } from "../core/bootstrap.ts";
import { safeCsv } from "../core/csv.ts";
import { at } from "../core/lists.ts";
import { mean } from "../core/numbers.ts";
import { AXES, type Axes } from "./axes.ts";
import type { Attempt, Method, Outcome } from "./outcomes.ts";

const AVERAGED = ["containment", "em", "f1", "avg", "recall", "tokens", "ms"] as const;

/** A method's means over the questions. */
export interface MethodScore extends Partial<Axes>, Pick<Attempt, "select" | (typeof AVERAGED)[number]> {
  questions: number;
  avgInterval: [number, number];
  /** Avg above the baseline's, with a paired 95% interval, and the questions on which it is ahead and behind. */
  margin?: { over: Method; avg: number; interval: [number, number]; wins: number; losses: number };
}

/** `relevance` if it is among the methods, and otherwise the first. */
export function baselineOf({ attempts }: Outcome): Attempt {
  return attempts.find(({ select }) => select === "relevance") ?? at(attempts, 0);
}

export function resultOf(outcome: Outcome, { select, avg }: Pick<Attempt, "select" | "avg">) {
  const baseline = baselineOf(outcome);
  if (select === baseline.select) return "baseline";
  return avg > baseline.avg ? "win" : avg < baseline.avg ? "loss" : "tie";
}

export function summarise(outcomes: Outcome[]): MethodScore[] {
  const over = outcomes[0] && baselineOf(outcomes[0]).select;
  return (outcomes[0]?.attempts ?? []).map(({ select }, i) => {
    const column = (name: (typeof AVERAGED)[number]) => outcomes.map(({ attempts }) => at(attempts, i)[name]);
    const means = Object.fromEntries(AVERAGED.map((name) => [name, mean(column(name))]));
    const axes = AXES.map(
      (name) => [name, mean(outcomes.flatMap(({ attempts }) => at(attempts, i)[name] ?? []))] as const,
    );
    const leads = outcomes.map((outcome) => at(outcome.attempts, i).avg - baselineOf(outcome).avg);
    const [wins, losses] = [leads.filter((lead) => lead > 0).length, leads.filter((lead) => lead < 0).length];
    return {
      select,
      questions: outcomes.length,
      ...(means as Pick<Attempt, (typeof AVERAGED)[number]>),
      ...Object.fromEntries(axes.filter(([, value]) => Number.isFinite(value))),
      avgInterval: bootstrapInterval(column("avg")),
      ...(over &&
        select !== over && { margin: { over, avg: mean(leads), interval: bootstrapInterval(leads), wins, losses } }),
    };
  });
}

/** How the measured passages split by whether they hold an accepted answer and whether they led to one. */
export function countProbes(outcomes: Outcome[]) {
  const probes = outcomes.flatMap((outcome) => outcome.probes);
  const count = (holds: boolean, answered: boolean) =>
    probes.filter((probe) => probe.holds === holds && probe.answered === answered).length;
  return {
    measured: probes.length,
    holdAndHelp: count(true, true),
    holdYetMislead: count(true, false),
    lackYetHelp: count(false, true),
  };
}

/** A row for each question and method, as CSV in which no cell can become a formula. */
export function toCsv(outcomes: Outcome[]): string {
  const rows = outcomes.flatMap((outcome) =>
    outcome.attempts.map(({ select, answer, source, evidence, ...scores }) => {
      const result = resultOf(outcome, { select, avg: scores.avg });
      const figures = Object.entries(scores).map(([name, value]) => [name, Number(value?.toFixed(1))]);
      const asked = { _id: outcome._id, question: outcome.question, accepted: outcome.answers.join(" | ") };
      return { ...asked, select, result, answer, source, ...Object.fromEntries(figures), evidence };
    }),
  );
  return safeCsv(rows);
}
