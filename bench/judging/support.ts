/** The support check: `node bench/judging/support.ts DATA`. With `--fit`, its weights are fitted on one half instead. */
import { claimsOf } from "../../src/answer/claims.ts";
import { sourcesOf } from "../../src/answer/reply.ts";
import { wholePassage } from "../../src/core/documents.ts";
import { at } from "../../src/core/lists.ts";
import { seeded } from "../../src/core/random.ts";
import { terms } from "../../src/core/terms.ts";
import { checkText } from "../../src/grade/grading.ts";
import { balancedAccuracy, fitLogistic, halfOf, openRows, saveWeights } from "./data.ts";

interface Labelled {
  question: string;
  passages: string[];
  text: string;
  label: string;
}

/** Added to the fitted constant, since the rules for changes already turn some supported sentences down. */
const LENIENCE = 0.3;
const half = process.argv.includes("--fit") ? "fit" : "report";
const random = seeded(0);
const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];

/** Replaces one match of a pattern. */
function edit(text: string, pattern: RegExp, change: (found: string) => string | undefined): string | undefined {
  const found = pick([...text.matchAll(pattern)]);
  const changed = found && change(found[0]);
  return changed === undefined
    ? undefined
    : text.slice(0, found!.index) + changed + text.slice(found!.index + found![0].length);
}

const NAME = /(?<=\p{Ll},? )\p{Lu}\p{Ll}{2,}/gu;
const NUMBER = /\b\d+(?:[.,]\d+)*\b/g;
const UNITS = ["days", "years", "hours", "minutes", "miles", "feet", "percent", "million", "billion", "pounds"];
const other = (text: string, evidence: string, pattern: RegExp) =>
  pick((evidence.match(pattern) ?? []).filter((one) => !text.includes(one) && terms(one).length));
const EDITS: Record<string, (text: string, evidence: string) => string | undefined> = {
  "new number": (text) => edit(text, NUMBER, (found) => found.replace(/\d$/, (digit) => `${(Number(digit) + 3) % 10}`)),
  "number from nearby": (text, evidence) => edit(text, NUMBER, () => other(text, evidence, NUMBER)),
  "new name": (text) => edit(text, NAME, () => pick(["Norway", "Harris", "Toledo", "Siemens"])),
  "name from nearby": (text, evidence) => edit(text, NAME, () => other(text, evidence, NAME)),
  unit: (text) =>
    edit(text, new RegExp(`(?<=\\d )(?:${UNITS.join("|")})\\b`, "g"), (found) =>
      pick(UNITS.filter((unit) => unit !== found)),
    ),
  "negation added": (text) =>
    edit(text, /\b(?:is|are|was|were|will|does|would)\b(?! not| no\b| never| only)/g, (found) => `${found} not`),
  "negation removed": (text) => edit(text, /(?<! or) (?:not|never)\b(?! only| just)/g, () => ""),
};

for (const set of ["lfqa-verification", "ragtruth-qa"]) {
  const { engine, rows } = await openRows<Labelled>(set, "labels");
  const passages = new Map(engine.collection.passages().map((passage) => [passage.id, passage]));
  const checked = [];
  for (const row of rows.filter((one) => halfOf(one) === half)) {
    const sources = sourcesOf(row.passages.map((id) => wholePassage(passages.get(id)!)));
    const check = (text: string) => checkText(engine, text, sources, row.question);
    checked.push({ row, sources, check, truth: row.label === "supported", ...(await check(row.text)) });
  }
  console.log(set, balancedAccuracy(checked.map(({ truth, supported }) => ({ truth, said: supported }))));
  if (set !== "lfqa-verification") continue;
  if (half === "fit") {
    const single = checked.filter(({ claims }) => claims.length === 1);
    const weights = fitLogistic(single.map(({ truth, claims }) => ({ truth, features: at(claims, 0).features })));
    await saveWeights("answer/support-weights.json", weights.with(0, at(weights, 0) + LENIENCE));
  }
  // Only sentences that pass unedited count, so that catching one is the edit's doing.
  const passing = checked.filter(({ truth, supported, row }) => truth && supported && claimsOf(row.text).length === 1);
  const total = { caught: 0, of: 0 };
  for (const [kind, change] of Object.entries(EDITS)) {
    const edited = passing.flatMap((one) => {
      const text = change(at(claimsOf(one.row.text), 0), one.sources.map((source) => source.text).join(" "));
      return text ? { ...one, text } : [];
    });
    let caught = 0;
    for (const { check, text, claims } of edited.slice(0, 100)) {
      if (!(await check(text)).supported) caught++;
      else if (half === "fit")
        console.log(`  missed: ${text}\n    from: ${at(claims, 0).text}\n   quote: ${at(claims, 0).nearest?.quote}`);
    }
    console.log(`${kind}: caught ${caught} of ${Math.min(100, edited.length)}`);
    [total.caught, total.of] = [total.caught + caught, total.of + Math.min(100, edited.length)];
  }
  console.log(`Edits: caught ${total.caught} of ${total.of} (${((100 * total.caught) / total.of).toFixed(1)}%)`);
}
