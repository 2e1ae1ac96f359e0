import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { METHODS } from "../src/evaluate/outcomes.ts";
import { hubPath, modelsFor, SMALL_GENERATOR } from "../src/models/catalogue.ts";
import { MODEL_CACHE } from "../src/node/paths.ts";
import { makeZip } from "./file-makers.ts";
import { scratch } from "./fixtures.ts";
import { LONG } from "./long.ts";

const folder = scratch();
const QUESTION = "What does fault code E-417 mean?";

function gainful(command, ...args) {
  const common = ["--store", join(folder, "store"), "--generator", SMALL_GENERATOR.id, "--threads", "1"];
  const { status, stdout, stderr } = spawnSync("node", ["dist/node/gainful.js", command, ...common, ...args], {
    encoding: "utf8",
  });
  const rows = args.includes("--json") ? stdout.split("\n").filter(Boolean).map(JSON.parse) : [];
  return { status, stdout, stderr, rows };
}

function file(name, ...lines) {
  writeFileSync(join(folder, name), lines.map((line) => (line.trim ? line : JSON.stringify(line))).join("\n"));
  return join(folder, name);
}

test("add keeps the good files, names each bad one, and exits 1", () => {
  const corpus = file(
    "corpus.jsonl",
    { _id: "tea", title: "Tea", text: "Tea is served at four.\u001b[2J" },
    { _id: "bell", text: "The bell rings at six." },
  );
  const { status, rows, stderr } = gainful(
    "add",
    "public/sample",
    file("bad.pdf", "junk"),
    "absent.md",
    corpus,
    "--json",
  );
  expect(status).toBe(1);
  expect(rows.filter((row) => row.error).map((row) => row.file)).toEqual(["bad.pdf", "absent.md"]);
  expect(rows.at(-1)).toEqual({ file: "corpus.jsonl", status: "added", passages: 2 });
  expect(stderr).toContain("bad.pdf: ");
  expect(gainful("list", "--json").rows).toHaveLength(6);
  expect(gainful("list", "--collection", "other", "--json").rows).toEqual([]);
});

test("search keeps a corpus's ids, and sends no escape codes to a terminal", () => {
  const [row] = gainful(
    "search",
    "--questions",
    file("list.txt", "When can I get a hot drink?"),
    "--top",
    "3",
    "--json",
  ).rows;
  expect(row._id).toBe("1");
  expect(row.passages).toHaveLength(3);
  expect(row.passages).toContainEqual(
    expect.objectContaining({ id: "tea", document: "corpus.jsonl", score: expect.any(Number) }),
  );
  expect(gainful("search", "tea").stdout).toContain("at four.\uFFFD[2J");
});

test.each(["retrieval", "relevance", "gain"])("ask --select %s cites what it was given", (select) => {
  const [row] = gainful("ask", "What is the home port of the Marigold?", "--select", select, "--json").rows;
  expect(row).toMatchObject({ source: "documents", answer: expect.stringContaining("Scrabster") });
  const [{ passage, quote }] = row.sentences[0].citations;
  expect(row.passages.find(({ id }) => id === passage).text).toContain(quote);
});

test("when the documents are silent, no answer is shown as theirs", () => {
  const ask = (...args) => gainful("ask", "Who painted the Mona Lisa?", ...args, "--json").rows[0];
  expect(ask()).toMatchObject({ source: "none", answer: "", passages: [], guess: expect.any(String) });
  expect(ask("--no-decline")).toMatchObject({ source: "memory", passages: [], memory: expect.any(String) });
  expect(ask("--select", "relevance")).toMatchObject({ source: "none", answer: "" });
  expect(ask("--select", "relevance", "--no-decline").passages).toHaveLength(1);
  expect(ask("--select", "none")).toMatchObject({ source: "memory", passages: [] });
});

test("--fixed puts a question to its candidates alone", () => {
  const questions = file("fixed.jsonl", { _id: "q", question: "When is tea served?", candidates: ["bell"] });
  const [row] = gainful(
    "ask",
    "--questions",
    questions,
    "--fixed",
    "--no-decline",
    "--select",
    "relevance",
    "--json",
  ).rows;
  expect(row).toMatchObject({ _id: "q", passages: [{ id: "bell" }] });
});

test("gain measures the answering passage highest, with a generator from a folder", () => {
  const generator = join(MODEL_CACHE, hubPath(SMALL_GENERATOR, ""));
  const [row] = gainful(
    "gain",
    QUESTION,
    "--answer",
    "coolant is low",
    "--top",
    "4",
    "--generator",
    generator,
    "--json",
  ).rows;
  expect(row.passages).toHaveLength(4);
  const [best, next] = row.passages;
  expect(best.document).toBe("sample/equipment.md");
  expect(best.gain).toBeCloseTo(-Math.log(1 + best.perplexity));
  expect(best.gain - next.gain).toBeGreaterThan(1);
  expect(best.tokens.length).toBeGreaterThan(row.tokensWithout.length);
});

test("eval gives a row for each method", () => {
  const questions = file("known.csv", "question,answer", "What is the home port of the Marigold?,Scrabster");
  const csv = join(folder, "outcomes.csv");
  const { rows } = gainful(
    "eval",
    "--questions",
    questions,
    "--select",
    METHODS.join(),
    "--measure",
    "2",
    "--csv",
    csv,
    "--json",
  );
  const by = Object.fromEntries(rows.map((row) => [row.select, row]));
  expect(rows.map(({ select }) => select)).toEqual([...METHODS, undefined]);
  expect(by.none).toMatchObject({ containment: 0, recall: 0, tokens: 0 });
  expect(by.pseudo).toMatchObject({ containment: 0, recall: 0 });
  for (const select of ["gain", "ceiling"])
    expect(by[select]).toMatchObject({ containment: 100, recall: 100, margin: { over: "relevance" } });
  expect(by["gain-once"].tokens).toBeLessThan(by.paper.tokens);
  expect(rows.at(-1)).toMatchObject({ measured: 2, holdAndHelp: 1 });
  expect(readFileSync(csv, "utf8")).toContain("Scrabster,none,loss");
});

test("labels leave as DPR and FlagEmbedding files, and come back to be learned from", () => {
  const retrieved = gainful("retrieve", "--questions", join(folder, "known.csv"), "--top", "3").stdout;
  expect(JSON.parse(retrieved)).toMatchObject([
    { answers: ["Scrabster"], ctxs: Array(3).fill({ title: expect.any(String) }) },
  ]);
  const elsewhere = gainful(
    "label",
    "--retrieved",
    file("dpr.json", retrieved),
    "--collection",
    "empty",
    "--json",
  ).rows;
  expect(elsewhere).toMatchObject([
    { pos: [expect.stringContaining("Scrabster")], neg_scores: Array(2).fill(expect.any(Number)) },
  ]);
  const [own] = gainful("label", "--questions", join(folder, "known.csv"), "--json").rows;
  expect(own.pos_scores[0]).toBeGreaterThanOrEqual(Math.max(...own.neg_scores));
  const labels = file("labels.jsonl", ...elsewhere, { ...own, query: "Where is the Marigold's home port?" });
  const [result] = gainful("tune", "--labels", labels, "--minutes", "0.001", "--json").rows;
  expect(result).toMatchObject({ adopted: false, losses: [expect.any(Number)] });
  expect(result.questions).toBeGreaterThanOrEqual(2);
  expect(gainful("tune", "--labels", file("short.jsonl", { ...own, neg_scores: [] }))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("short.jsonl"),
  });
});

test("a selector is exported, imported and reset, and a file that is none changes nothing", () => {
  const path = join(folder, "selector.safetensors");
  const exported = () => gainful("tune", "--export", path).status === 0 && readFileSync(path);
  const shipped = exported();
  const changed = Buffer.from(shipped).fill(0, shipped.length - 4);
  writeFileSync(path, changed);
  expect(gainful("tune", "--import", path).status).toBe(0);
  expect(gainful("tune", "--import", "public/selector/locator.safetensors")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not a gain selector"),
  });
  expect([exported().equals(changed), changed.equals(shipped)]).toEqual([true, false]);
  gainful("tune", "--reset");
  expect(exported().equals(shipped)).toBe(true);
});

test.runIf(LONG)("align prints a row a step, and its adapter is exported, imported and switched off", () => {
  const asked = { question: "When is tea served?", answers: ["Tea is served at four."], candidates: ["tea"] };
  const training = ["--questions", file("open.jsonl", asked), "--fixed", "--steps", "1", "--warm-steps", "0"];
  expect(gainful("align", ...training, "--json").rows).toMatchObject([
    { step: 1, reward: expect.any(Number), kl: 0 },
    { steps: 1, warmed: 0, adopted: false },
  ]);
  const path = join(folder, "adapter");
  const isAligned = () => gainful("ask", asked.question, "--length", "long", "--no-decline", "--json").rows[0].aligned;
  expect([gainful("align", "--export", path).status, gainful("align", "--import", path).status]).toEqual([0, 0]);
  expect(isAligned()).toBe(true);
  gainful("align", "--off");
  expect(isAligned()).toBeUndefined();
});

test.runIf(LONG)("a pack of all the models is unpacked where there is no source", () => {
  const [pack, cache] = [join(folder, "models.zip"), join(folder, "cache")];
  expect(gainful("pack", pack).status).toBe(0);
  const env = { ...process.env, GAINFUL_CACHE: cache };
  expect(spawnSync("node", ["dist/node/gainful.js", "unpack", pack], { env }).status).toBe(0);
  for (const model of modelsFor(["english"], SMALL_GENERATOR))
    expect(existsSync(join(cache, hubPath(model, "model.safetensors")))).toBe(true);
});

test("a removed document is found no more", () => {
  expect(gainful("remove", "sample/equipment.md", "absent.md")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("removed"),
  });
  expect(JSON.stringify(gainful("search", QUESTION, "--json").rows[0].passages)).not.toContain("E-417");
});

test.each([
  ["ask"],
  ["ask", " "],
  ["ask", "Why?", "--select", "best"],
  ["search", "x", "--top", "0"],
  ["list", "--collection", "../up"],
  ["gain", "Why?"],
  ["tune", "--minutes", "0"],
  ["tune", "--reset", "--minutes", "1"],
  ["align", "--off", "--minutes", "1"],
  ["align", "--fixed"],
  ["label"],
])("wrong usage exits 2: %s %s %s", (...args) => expect(gainful(...args)).toMatchObject({ status: 2, stdout: "" }));

test("the library example in the docs runs", () => {
  const example = /```js\n(.*?)```/s.exec(readFileSync("docs/library.md", "utf8"))[1];
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/gainful"));
  const { stdout, stderr } = spawnSync("node", [file("example.mjs", example)], { cwd: folder, encoding: "utf8" });
  expect(stdout, stderr).toMatch(/4471.* documents/);
});

test("documents are read, searched one at a time, moved between collections and deleted", async () => {
  const zip = join(folder, "Locked.ZIP");
  const parts = {
    "faults.csv": "Code;Meaning\nE-471;Fan blocked\nE-417;Pump hot\nE-147;Door open",
    "oil.md": "Oil comes by boat.",
  };
  writeFileSync(zip, Buffer.from(await (await makeZip(parts, "tide")).arrayBuffer()));
  const inYard = (...args) => gainful(...args, "--collection", "yard", "--json");
  expect(inYard("add", zip)).toMatchObject({ status: 1, stderr: expect.stringContaining("Give --password") });
  expect(inYard("add", zip, "--password", "tide").rows.map(({ status }) => status)).toEqual(["added", "added"]);
  expect(inYard("read", file("a.md", "# Oil", "", "By boat.")).rows).toEqual([
    {
      title: "Oil",
      text: "Oil\n\nBy boat.",
      blocks: [
        { kind: "heading", level: 1, start: 0, end: 3 },
        { kind: "paragraph", start: 5, end: 13 },
      ],
      warnings: [],
    },
  ]);
  const [{ passages }] = inYard("search", "pump", "--in", "Locked.ZIP/oil.md").rows;
  expect(passages.map(({ document }) => document)).toEqual(["Locked.ZIP/oil.md"]);
  expect(inYard("ask", "What is the meaning of e147?").rows[0].context).toMatchObject([
    { text: "Code: E-147; Meaning: Door open" },
  ]);

  const archive = join(folder, "yard.gainful");
  expect(inYard("export", archive).status).toBe(0);
  expect(gainful("import", archive, "--collection", "copy", "--json").rows[0].added).toHaveLength(2);
  expect(gainful("import", zip, "--collection", "copy").stderr).toContain("not an exported collection");
  const { rows } = gainful("collections", "--delete", "yard", "--json");
  expect(rows).toContainEqual({ name: "copy", documents: 2, bytes: expect.any(Number) });
  expect(existsSync(join(folder, "store", "yard"))).toBe(false);
});

test("with the English models, a question in another script still gets its own passage", () => {
  const texts = [
    "灯塔的看守人每天晚上都会点亮那盏灯。",
    "补给船每个星期二从北边的港口出发。",
    "花园里的土豆在秋天收获。",
  ];
  gainful("add", file("zh.jsonl", ...texts.map((text, _id) => ({ _id, text }))), "--collection", "zh");
  const ask = (question) => gainful("ask", question, "--select", "relevance", "--collection", "zh", "--json").rows[0];
  expect(ask("补给船什么时候出发？").passages).toMatchObject([{ id: "1" }]);
  expect(ask("谁画了蒙娜丽莎？").source).toBe("none");
});

test("check, rubric, grade and a conversation follow their documented rows", () => {
  const asked = { question: "When does the bell ring?", passages: ["bell"] };
  const labels = file(
    "labels.jsonl",
    { ...asked, _id: "y", text: "The bell rings at six." },
    { ...asked, _id: "n", text: "The bell rings at nine." },
  );
  expect(gainful("check", "--labels", labels, "--json").rows).toMatchObject([
    { _id: "y", supported: true },
    { _id: "n", supported: false },
  ]);
  gainful("rules", "--add", "At most 9 words");
  const [{ items }] = gainful("rubric", asked.question, "--reference", "It rings at six.", "--json").rows;
  expect(items).toContainEqual({ text: "States: It rings at six", bucket: "accuracy", class: "essential", weight: 3 });
  expect(items.at(-1).text).toBe("At most 9 words");
  const pairs = file("pairs.jsonl", { ...asked, _id: "p", a: "The bell rings at nine.", b: "The bell rings at six." });
  const [{ a, b }] = gainful("grade", "--pairs", pairs, "--json").rows;
  expect(b).toBeGreaterThan(a);

  gainful("add", "public/sample/equipment.md");
  const inTalk = (...args) => gainful("ask", ...args, "--conversation", "boats", "--json").rows[0];
  inTalk("When was the Marigold built?");
  expect(inTalk("What about the Petrel?")).toMatchObject({
    query: "When was the Petrel built?",
    answer: expect.stringContaining("2018"),
  });
  gainful("conversations", "boats", "--export", join(folder, "boats.md"));
  expect(readFileSync(join(folder, "boats.md"), "utf8")).toMatch(/## When was the Petrel built\?\n\n.*2018.*\[\^\d\]/);
});
