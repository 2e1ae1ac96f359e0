import { type Command, Option } from "commander";
import * as v from "valibot";
import type { Source } from "../answer/quotes.ts";
import { sourcesOf } from "../answer/reply.ts";
import type { Scope } from "../collection/collection.ts";
import { wholePassage } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import { lazyEach } from "../core/task.ts";
import { decode } from "../documents/decode.ts";
import { Id, parseJsonLines } from "../documents/json-lines.ts";
import type { Engine } from "../engine/engine.ts";
import { checkText, grade, houseRules, saveHouseRules, writeRubric } from "../grade/grading.ts";
import { type Item, VARIANTS, type Variant } from "../rubric/items.ts";
import { readInput } from "./files.ts";
import { type CommonOptions, choosingDocuments, command, embedded, openEngine } from "./options.ts";
import { print } from "./output.ts";

const Row = { _id: v.optional(Id), question: v.optional(v.string(), ""), passages: v.array(Id) };
const Label = v.object({ ...Row, text: v.string() });
const Pair = v.object({
  ...Row,
  question: v.string(),
  a: v.string(),
  b: v.string(),
  reference: v.optional(v.string()),
});

/** Makes a function that looks passages up by their ids. */
function sourcesIn({ collection }: Engine): (ids: string[]) => Source[] {
  const passages = new Map(collection.passages().map((passage) => [passage.id, passage]));
  const missing = (id: string): never => {
    throw new GainfulError("not-found", `The collection has no passage "${id}". Add its corpus first.`);
  };
  return (ids) => sourcesOf([...new Set(ids)].map((id) => wholePassage(passages.get(id) ?? missing(id))));
}

async function check(options: CommonOptions & { labels: string }): Promise<void> {
  const rows = await readInput(options.labels, (_, bytes) => parseJsonLines(decode(bytes), Label));
  const engine = await openEngine(options);
  const sources = sourcesIn(engine);
  for (const [i, { _id = String(i + 1), text, passages, question }] of rows.entries()) {
    const { score, supported, claims } = await checkText(engine, text, sources(passages), question);
    const sentences = claims.map(({ features, contradicts, nearest, ...claim }) => claim);
    print(
      options.json,
      { _id, score, supported, sentences },
      `${_id}: ${supported ? "supported" : "not supported"} (${score.toFixed(2)})`,
    );
  }
}

const listed = (items: Item[]) =>
  items.map((item) => `${item.weight}  ${item.bucket.padEnd(11)}  ${item.class.padEnd(9)}  ${item.text}`).join("\n");

async function rubric(question: string, options: CommonOptions & Scope & { reference?: string; variant: Variant }) {
  const engine = await embedded(await openEngine(options));
  const { items, reference } = await writeRubric(
    engine,
    await engine.rank(question, { ...options, decline: false }),
    options,
  );
  print(options.json, { items, reference }, listed(items));
}

async function gradePairs(options: CommonOptions & { pairs: string; variant: Variant }): Promise<void> {
  const rows = await readInput(options.pairs, (_, bytes) => parseJsonLines(decode(bytes), Pair));
  const engine = await embedded(await openEngine(options));
  const sources = sourcesIn(engine);
  const rubricFor = lazyEach(async (key: string) => {
    const { question, within, reference } = JSON.parse(key);
    return writeRubric(engine, await engine.rank(question, { within, decline: false }), {
      reference,
      variant: options.variant,
    });
  });
  for (const [i, { _id = String(i + 1), question, passages, reference, ...answers }] of rows.entries()) {
    const shared = await rubricFor(
      JSON.stringify({ question, within: sources(passages).map(({ id }) => id), reference }),
    );
    const [a, b] = [(await grade(engine, shared, answers.a)).reward, (await grade(engine, shared, answers.b)).reward];
    print(options.json, { _id, a, b }, `${_id}: a ${a.toFixed(2)}, b ${b.toFixed(2)}`);
  }
}

async function rules(options: CommonOptions & { add?: string; remove?: string }): Promise<void> {
  const engine = await openEngine(options);
  const held = await houseRules(engine);
  const kept = held.filter(({ text }) => text !== options.remove);
  if (options.remove && kept.length === held.length) throw new GainfulError("not-found", "There is no such rule.");
  if (options.add || options.remove)
    await saveHouseRules(engine, [...kept, ...(options.add ? [{ text: options.add }] : [])]);
  const items = await houseRules(engine);
  print(options.json, { items }, listed(items) || "There are no house rules.");
}

export function judgingCommands(program: Command): void {
  const variant = () => new Option("--variant <name>", "the kind of rubric").choices(VARIANTS).default("buckets");
  command(program, "check", "say whether each text is supported by its passages")
    .requiredOption("--labels <file>", "JSON Lines with text and passages")
    .action(check);
  choosingDocuments(command(program, "rubric <question>", "write a rubric for a question"))
    .option("--reference <text>", "a good answer (default: one drafted from the evidence)")
    .addOption(variant())
    .action(rubric);
  command(program, "grade", "reward both answers of each pair under one rubric")
    .requiredOption("--pairs <file>", "JSON Lines with question, passages, a and b")
    .addOption(variant())
    .action(gradePairs);
  command(program, "rules", "show or change the house rules, which every rubric gets")
    .option("--add <text>", 'such as "At most 80 words"')
    .option("--remove <text>", "a rule's exact text")
    .action(rules);
}
