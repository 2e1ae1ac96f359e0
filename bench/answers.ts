/**
 * The answer tables of docs/figures.md: `npm run figures -- DATA TABLE [SET...] [--rows N]`. Each row's outcomes are
 * kept, so a table can be shared out by set among runs side by side, and then printed whole.
 */
import { openAsBlob } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { at } from "../src/core/lists.ts";
import { signed } from "../src/core/numbers.ts";
import { evaluateEach } from "../src/evaluate/evaluate.ts";
import type { Outcome } from "../src/evaluate/outcomes.ts";
import { countProbes, summarise } from "../src/evaluate/summary.ts";
import { readAdapter } from "../src/graphs/adapter.ts";
import { openSource } from "./selector/data.ts";
import { dataFolder, openSet, WORK } from "./sets.ts";
import { type Row, TABLES } from "./tables.ts";

const { values, positionals } = parseArgs({ options: { rows: { type: "string" } }, allowPositionals: true });
const [data, name = "", ...only] = positionals;
const table = TABLES[name];
if (!table) throw new Error(`Name a table: ${Object.keys(TABLES).join(", ")}.`);
const { heldOut, generator, languages, rows } = table;
const count = Number(values.rows ?? table.questions);

async function open(set: string) {
  if (!heldOut) return openSet(dataFolder(data), set, "dev", { threads: 1, generator, languages });
  const source = await openSource(dataFolder(data), set, 1);
  return { engine: source.engine, rows: source.heldOut };
}

async function outcomesOf(
  set: string,
  { engine, rows: questions }: Awaited<ReturnType<typeof open>>,
  { select, selector, ...options }: Row,
): Promise<Outcome[]> {
  const key = [
    set,
    heldOut && "held-out",
    generator?.split("/")[1],
    languages,
    select,
    selector,
    ...Object.entries(options).flat(),
  ];
  const file = `${WORK}/outcomes/${key.filter(Boolean).join("_")}.json`;
  const kept: Outcome[] = JSON.parse(await readFile(file, "utf8").catch(() => "[]"));
  const adapter = selector
    ? await readAdapter(await openAsBlob(`${WORK}/variants/${selector}.safetensors`))
    : undefined;
  const missing = questions.slice(kept.length, count);
  if (missing.length) {
    kept.push(...(await evaluateEach(engine, missing, [select], { ...options, selector: adapter, decline: false })));
    await mkdir(`${WORK}/outcomes`, { recursive: true });
    await writeFile(file, JSON.stringify(kept));
  }
  return kept.slice(0, count);
}

/** The first row is the baseline. */
function report(title: string, byRow: Outcome[][]): void {
  console.log(`\n${title}, ${at(byRow, 0).length} questions`);
  for (const [i, outcomes] of byRow.entries()) {
    const paired = outcomes.map((outcome, q) => ({
      ...outcome,
      attempts: [
        { ...at(at(at(byRow, 0), q).attempts, 0), select: "relevance" as const },
        { ...at(outcome.attempts, 0), select: "gain" as const },
      ],
    }));
    const { margin, select, questions, avgInterval, ...scores } = at(summarise(paired), 1);
    const figures = Object.entries(scores).map(([score, value]) => `${score} ${value.toFixed(1)}`);
    const lead = i > 0 && margin ? `${signed(margin.avg)} (${margin.interval.map(signed).join(" to ")})` : "";
    const probes = at(rows, i).measure ? JSON.stringify(countProbes(outcomes)) : "";
    console.log(Object.values(at(rows, i)).join(" ").padEnd(30), figures.join("  "), lead, probes);
  }
}

const pooled: Outcome[][] = rows.map(() => []);
for (const [place, set] of (only.length ? only : table.sets).entries()) {
  const opened = await open(set);
  const byRow: Outcome[][] = [];
  for (const row of rows) byRow.push(await outcomesOf(set, opened, row));
  report(set, byRow);
  if (place < 3) for (const [i, outcomes] of byRow.entries()) at(pooled, i).push(...outcomes);
}
if (!only.length && table.sets.length > 1) report("The first three sets together", pooled);
