/** Counts, sums and the like over a table. A question is answered here only if every word of it is accounted for. */
import { at, ranked } from "../core/lists.ts";
import { mean, sum } from "../core/numbers.ts";
import { terms } from "../core/terms.ts";
import { numbersOf, type Table, type TableRow } from "./tables.ts";

const OPERATIONS = {
  average: /\b(?:average|mean)\b/i,
  highest: /\b(?:highest|largest|greatest|maximum|biggest)\b/i,
  lowest: /\b(?:lowest|smallest|minimum)\b/i,
  count: /\b(?:how many|count(?: the)?|(?:total )?number of)\b/i,
  sum: /\b(?:total|sum|add up)\b/i,
  list: /^(?:list|(?:name|find|show(?: me)?) (?=all|every))/i,
};
type Operation = keyof typeof OPERATIONS;

const BOUND =
  /\b(over|above|more than|greater than|at least|under|below|less than|fewer than|at most) [$€£]?(-?\d[\d,]*(?:\.\d+)?)/gi;
const IDLE = new Set(
  terms(
    "row record entry line item table sheet list listed all every altogether total overall value column across much than equal located recorded please me whose",
  ),
);
const TOTAL_ROW = /^(?:grand |sub-?)?totals?\b/i;

export interface Calculation {
  table: Table;
  /** The result, or nothing for a list. */
  value?: string;
  note: string;
  rows: TableRow[];
  /** How much of the question the table's own words account for. */
  fit: number;
}

export function wantsCalculation(question: string): boolean {
  return Object.values(OPERATIONS).some((wording) => wording.test(question));
}

const wordsOf = (text: string) => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;

/** The cells' values that the question has whole, by column. Where one value is in two columns, a named one wins. */
function valuesNamed(question: string, { columns, rows }: Table, named: string[]): Map<string, Set<string>> {
  const [exact, folded] = [wordsOf(question), wordsOf(question).toLowerCase()];
  const isAsked = (value: string) =>
    value.length <= 3 ? exact.includes(wordsOf(value)) : folded.includes(wordsOf(value).toLowerCase());
  const hits = columns.flatMap((column) => {
    const values = [...new Set(rows.map(({ cells }) => cells.get(column) ?? ""))];
    return values.filter((value) => /[\p{L}\p{N}]/u.test(value) && isAsked(value)).map((value) => ({ column, value }));
  });
  const kept: typeof hits = [];
  for (const hit of ranked(hits, ({ column, value }) => value.length + Number(named.includes(column)) / 2)) {
    if (!kept.some(({ value }) => wordsOf(value).toLowerCase().includes(wordsOf(hit.value).toLowerCase())))
      kept.push(hit);
  }
  return new Map(
    kept.map(({ column }) => [column, new Set(kept.filter((hit) => hit.column === column).map(({ value }) => value))]),
  );
}

function passes(value: number, wording: string, limit: number): boolean {
  if (/^at /i.test(wording) && value === limit) return true;
  return /over|above|more|greater|least/i.test(wording) ? value > limit : value < limit;
}

const shown = (value: number) => value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1 ? 6 : 3 });

export function calculate(question: string, table: Table): Calculation | undefined {
  const [found, wording] = Object.entries(OPERATIONS).find(([, pattern]) => pattern.test(question))!;
  const bounds = [...question.matchAll(BOUND)];
  const rest = question.replace(BOUND, " ").replace(wording, " ");
  const asked = terms(rest);
  const nameOf = (column: string) => terms(column.replace(/\(.*?\)/g, "").replace(/_|(?<=\p{Ll})(?=\p{Lu})/gu, " "));
  const named = table.columns.filter(
    (column) => nameOf(column).length && nameOf(column).every((term) => asked.includes(term)),
  );
  const filters = valuesNamed(rest, table, named);
  const body = table.rows.filter(
    ({ cells }) => ![...cells.values()].slice(0, 2).some((value) => TOTAL_ROW.test(value)),
  );
  const numbers = new Map(named.map((column) => [column, numbersOf(body.map(({ cells }) => cells.get(column) ?? ""))]));
  const numeric = named.filter(
    (column) => !filters.has(column) && numbers.get(column)!.filter(Number.isFinite).length > body.length / 2,
  );
  const placeOf = (column: string, text: string) => terms(text).lastIndexOf(at(nameOf(column), -1));
  const bounded = bounds.map(({ 1: words = "", 2: limit = "", index }) => {
    const [column] = ranked(numeric, (one) => placeOf(one, question.slice(0, index)));
    return { column, words, limit: Number(limit.replaceAll(",", "")) };
  });
  const free = numeric.filter((one) => !bounded.some(({ column }) => column === one));
  const [column = numeric[0], rival] = ranked(free, (one) => nameOf(one).length);
  // "How many hours" adds up a column, and "how many ships" counts rows.
  const operation = (found === "count" && free.length ? "sum" : found) as Operation;
  const isRowwise = operation === "count" || operation === "list";

  const own = new Set([
    ...named.flatMap(nameOf),
    ...[...filters.values()].flatMap((values) => [...values].flatMap(terms)),
    ...terms(`${table.document} ${table.title}`.replaceAll("_", " ")),
  ]);
  const unknown = asked.filter((term) => !own.has(term) && !IDLE.has(term));
  const fit = asked.filter((term) => own.has(term)).length;
  // What is counted may go unnamed in the table, if a condition ties the question to it.
  const excused =
    isRowwise &&
    unknown.length === 1 &&
    unknown[0] === asked[0] &&
    named.some((one) => filters.has(one) || numeric.includes(one));
  const isAmbiguous = rival !== undefined && nameOf(rival).length === nameOf(column!).length;
  if ((unknown.length && !excused) || isAmbiguous || bounded.some((bound) => !bound.column) || (!isRowwise && !column))
    return undefined;
  if (!fit && !/\b(?:rows|records|entries)\b/i.test(question)) return undefined;

  const valueAt = (name: string | undefined, i: number) => numbers.get(name!)![i]!;
  const matching = [...body.keys()].filter(
    (i) =>
      filters.entries().every(([name, values]) => values.has(at(body, i).cells.get(name) ?? "")) &&
      bounded.every((bound) => passes(valueAt(bound.column, i), bound.words, bound.limit)),
  );
  const conditions = [
    ...[...filters].map(([name, values]) => `${name} is ${[...values].join(" or ")}`),
    ...bounded.map((bound) => `${bound.column} is ${bound.words} ${bound.limit}`),
  ];
  const where = conditions.length ? ` where ${conditions.join(" and ")}` : "";
  const result = (places: number[], note: string, value?: string) => ({
    table,
    fit,
    note,
    value,
    rows: places.map((i) => at(body, i)),
  });
  const counted = operation === "count" && named.find((name) => !filters.has(name) && !numeric.includes(name));
  if (counted) {
    const kinds = new Set(matching.map((i) => at(body, i).cells.get(counted)).filter(Boolean));
    return result(
      matching,
      `The different values of ${counted} in the ${matching.length} rows${where}`,
      shown(kinds.size),
    );
  }
  if (isRowwise)
    return result(matching, `The rows${where}`, operation === "count" ? shown(matching.length) : undefined);

  const usable = matching.filter((i) => Number.isFinite(valueAt(column, i)));
  if (!usable.length) return undefined;
  const skipped =
    usable.length < matching.length ? `, leaving out ${matching.length - usable.length} with no number` : "";
  const note = `The ${operation} of ${column} in the ${usable.length} rows${where}${skipped}`;
  const values = usable.map((i) => valueAt(column, i));
  if (operation === "sum" || operation === "average")
    return result(usable, note, shown(operation === "sum" ? sum(values) : mean(values)));
  const extreme = at(
    ranked(values, (value) => (operation === "highest" ? value : -value)),
    0,
  );
  const winners = usable.filter((i) => valueAt(column, i) === extreme);
  const label = /^(?:which|who)\b/i.test(question)
    ? (named.find((name) => !numeric.includes(name) && !filters.has(name)) ?? table.columns[0])
    : undefined;
  const labels = winners.map((i) => at(body, i).cells.get(label ?? "")).join(", ");
  return result(winners, note, label ? `${labels} (${shown(extreme)})` : shown(extreme));
}
