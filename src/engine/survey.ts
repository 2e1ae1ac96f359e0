import { citationsOf } from "../answer/quotes.ts";
import { quoted, withSubjects } from "../answer/repair.ts";
import { type Answer, declined, type Reply, sourcesOf } from "../answer/reply.ts";
import { counted } from "../core/amounts.ts";
import type { Evidence } from "../core/documents.ts";
import { chunks, ranked } from "../core/lists.ts";
import { type Task, throwIfAborted } from "../core/task.ts";
import { type Calculation, calculate, wantsCalculation } from "../survey/calculate.ts";
import { surveyRequest } from "../survey/requests.ts";
import { Summariser } from "../survey/summary.ts";
import { tablesIn } from "../survey/tables.ts";
import type { AskOptions, Engine } from "./engine.ts";
import { sentencesOn } from "./listing.ts";

/** Passages. */
export interface Surveying {
  read: number;
  of: number;
}

/** A list reads this many passages at most, the likeliest first. */
const MOST_READ = 2000;
const [MOST_ITEMS, MOST_CITED_ROWS] = [200, 20];

const eachCited = (evidence: Evidence) => citationsOf(evidence.flatMap((excerpt) => sourcesOf([excerpt])));

function quoting(question: string, evidence: Evidence, survey: Answer["survey"]): Reply {
  const [passages, said] = [sourcesOf(evidence), withSubjects(eachCited(evidence).map(quoted))];
  const answer = said.map(({ text }) => text).join(survey?.kind === "summary" ? " " : "\n");
  return {
    ...declined(question),
    answer,
    length: "long",
    source: answer ? "documents" : "none",
    passages,
    context: passages,
    sentences: said,
    survey,
  };
}

function fromTables(engine: Engine, question: string, names: string[]): Reply | undefined {
  const { collection } = engine;
  const results = names.flatMap((name) => {
    if (!collection.hasTables(name)) return [];
    const { text, blocks } = collection.record(name);
    const rows = blocks.filter(({ kind }) => kind === "table-row");
    return tablesIn(text, rows, collection.passages([name])).flatMap((table) => calculate(question, table) ?? []);
  });
  const [best, next]: (Calculation | undefined)[] = ranked(results, ({ fit }) => fit);
  if (!best) return undefined;
  const { table, value, rows } = best;
  const others = next?.fit === best.fit ? " Other tables fit the question too, and are not included." : "";
  const cut =
    value === undefined && rows.length > MOST_ITEMS ? ` The first ${MOST_ITEMS} of ${rows.length} are shown.` : "";
  const note = `${best.note}, worked out from all ${counted(table.rows.length, "row")} of ${table.title} in ${table.document}.${others}${cut}`;
  const evidence = (rows.length ? rows : table.rows.slice(0, Number(value !== undefined)))
    .slice(0, value ? MOST_CITED_ROWS : MOST_ITEMS)
    .map(({ excerpt }) => excerpt);
  const reply = quoting(question, evidence, { kind: "table", note, read: table.rows.length, of: table.rows.length });
  if (value === undefined) return reply;
  return {
    ...reply,
    answer: value,
    length: "short",
    sentences: [{ text: value, supported: true, citations: eachCited(evidence) }],
  };
}

/** Answers a request for a summary, a list or a calculation. For any other question it returns nothing. */
export async function survey(
  engine: Engine,
  question: string,
  options: AskOptions,
  task: Task<Surveying>,
): Promise<Reply | undefined> {
  const { select = "gain", within, documents = engine.list().map(({ name }) => name) } = options;
  if (select === "none" || select === "pseudo" || !documents.length) return undefined;
  const calculated = !within && wantsCalculation(question) ? fromTables(engine, question, documents) : undefined;
  const request = surveyRequest(question, documents);
  if (calculated || !request) return calculated;

  const { kind, topic, named } = request;
  const names = named.length && !topic ? named : documents;
  const all = engine.collection.passages(names).filter(({ id }) => within?.includes(id) !== false);
  const likeliest = async () =>
    (await engine.search(topic, { top: MOST_READ, documents: names, within })).map(({ passage }) => passage);
  const passages = topic && all.length > MOST_READ ? await likeliest() : all;
  let evidence: Evidence;
  if (topic) evidence = await sentencesOn(await engine.scorer(topic), passages, MOST_ITEMS, task);
  else {
    const summariser = new Summariser();
    for (const [i, group] of chunks(passages, 200).entries()) {
      for (const passage of group) summariser.read(passage);
      await task.report?.({ read: 200 * i + group.length, of: passages.length });
      throwIfAborted(task);
    }
    evidence = summariser.pick();
  }
  const most = kind === "summary" ? 12 : MOST_ITEMS;
  const ordered = evidence
    .slice(0, most)
    .sort(
      (a, b) =>
        a.passage.document.localeCompare(b.passage.document) || a.passage.start + a.start - b.passage.start - b.start,
    );
  const amount = passages.length < all.length ? `the likeliest ${passages.length.toLocaleString("en")} of` : "all";
  const cut =
    kind === "list" && evidence.length > most ? ` The best ${most} of ${evidence.length} finds are shown.` : "";
  const note = `Read ${amount} ${counted(all.length, "passage")} of ${names.length > 1 ? counted(names.length, "document") : names[0]}.${cut}`;
  return quoting(question, ordered, { kind, note, read: passages.length, of: all.length });
}
