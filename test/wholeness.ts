/** What it means for a collection to be whole, for the page and the command alike. */
import { deepEqual, ok } from "node:assert/strict";
import { seeded } from "../src/core/random.ts";

export const JOBS = ["import", "removal", "tuning", "archive"];

/** So many kills in all, each a job and a seeded share of the way through it. Set KILLS for more. */
export function kills(usual) {
  const random = seeded(9);
  return Array.from({ length: Number(process.env.KILLS ?? usual) }, (_, i) => [JOBS[i % JOBS.length], random()]);
}

export function lease(tenant, rent) {
  const terms = ["keeps the garden tidy", "lights the lamp at dusk", "sweeps the chimney in May"];
  const clauses = terms.map((term, i) => `## Clause ${i + 1}\n\n${tenant} ${term}, and pays ${rent} pounds a month.`);
  return `# Lease of ${tenant}\n\n${clauses.join("\n\n")}\n`;
}

/**
 * `tables` has each table's records by key. Every document must be one of the `texts`, with its own file, and nothing
 * may be left of any other. It returns the documents' texts by name.
 */
export function expectWhole(tables, texts) {
  const text = (bytes) => (typeof bytes === "string" ? bytes : new TextDecoder().decode(bytes));
  const [ids, documents] = [Object.keys(tables.documents).sort(), Object.values(tables.documents)];
  const found = Object.fromEntries(
    documents.map(({ details }) => [details.name, text(tables.originals[details.id] ?? "")]),
  );
  deepEqual(Object.keys(tables.originals).sort(), ids, "one file for each document");
  deepEqual(Object.keys(found).length, ids.length, "one document for each name");
  for (const { details, content } of documents) {
    ok(texts.includes(found[details.name]), `${details.name} has a file that was given`);
    deepEqual(
      text(content.text.bytes).match(/\w+/g),
      found[details.name].match(/\w+/g),
      `${details.name} has its file's text`,
    );
  }
  for (const key of Object.keys(tables.vectors)) ok(ids.includes(key.split("-")[0]), `vectors ${key} have a document`);
  for (const record of [tables.cache, tables.conversations, tables.learned].flatMap(Object.values)) {
    for (const name of record.documents ?? []) ok(name in found, `nothing is kept of ${name}`);
  }
  return found;
}
