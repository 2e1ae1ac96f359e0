import * as fc from "fast-check";
import { expect, test } from "vitest";
import { terms } from "../src/core/terms.ts";
import { compile } from "../src/kernels/compile.ts";
import { KeywordIndex } from "../src/search/keywords.ts";
import { SearchIndex } from "../src/search/search-index.ts";
import { bucketOf, hashOf, termBags } from "../src/search/term-bags.ts";
import { packVectors, scanVectors } from "../src/search/vectors.ts";
import { passage } from "./fixtures.ts";

const word = fc.constantFrom("ant", "bee", "cat", "dog", "eel", "fox", "an", "été", "猫", "zebra");
const text = fc.array(word, { minLength: 1, maxLength: 12 }).map((words) => `${words.join(" ")} end`);
const documents = fc.array(fc.array(text, { minLength: 1, maxLength: 8 }), { minLength: 1, maxLength: 4 });

function indexOf(all, vectors = [], only) {
  const keywords = new KeywordIndex();
  const segments = all.map((texts) => {
    const passageOf = (i) => passage(texts[i], texts[i]);
    const segment = { size: texts.length, vectors, passage: passageOf, passageId: (i) => texts[i] };
    keywords.add(segment, termBags(texts));
    return segment;
  });
  return new SearchIndex(segments, keywords.over(segments), only);
}

function plainBm25(texts, query) {
  const bags = texts.map(terms);
  const meanLength = bags.flat().length / bags.length;
  return bags.map((bag) =>
    query.reduce((score, term) => {
      const holding = bags.filter((other) => other.includes(term)).length;
      const count = bag.filter((each) => each === term).length;
      const idf = Math.log(1 + (bags.length - holding + 0.5) / (holding + 0.5));
      return score + (idf * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * bag.length) / meanLength));
    }, 0),
  );
}

test("BM25 over any documents equals plain BM25 over their passages, whatever came and went before or after", async () => {
  const change = fc.oneof(fc.array(text, { maxLength: 8 }), fc.nat());
  await fc.assert(
    fc.property(fc.array(change, { minLength: 8, maxLength: 30 }), fc.nat(), text, (changes, skipped, query) => {
      const [index, held, views] = [new KeywordIndex(), [], []];
      for (const texts of changes) {
        if (Array.isArray(texts)) {
          index.add(texts, termBags(texts));
          held.unshift(texts);
        } else if (held.length) index.remove(held.splice(texts % held.length, 1)[0]);
        const chosen = held.filter((_, i) => i !== skipped % 5);
        views.push([index.over(chosen), chosen.flat()]);
      }
      for (const [view, texts] of views) {
        const expected = plainBm25(texts, terms(query));
        expect([...view.scores(terms(query))]).toEqual(expected.map((score) => expect.closeTo(score, 4)));
      }
    }),
    { numRuns: 40 },
  );
});

test("long lists of passages are kept whole, and 100,000 like terms are told apart", () => {
  const codes = Array.from({ length: 100_000 }, (_, i) => `e${i}`);
  expect(new Set(codes.map((code) => `${bucketOf(code)} ${hashOf(code)}`)).size).toBe(codes.length);
  const index = indexOf([codes.slice(10, 3010).map((code) => `fault ${code}`)]);
  expect(index.search(["fault"], 5000)).toHaveLength(3000);
  expect(index.search("fault E2999", 5).map((hit) => hit.passage.id)).toEqual(["fault e2999"]);
});

test("a search returns the highest scores, in order", async () => {
  await fc.assert(
    fc.property(documents, word, fc.integer({ min: 1, max: 5 }), (all, query, top) => {
      const expected = plainBm25(all.flat(), terms(query))
        .filter(Boolean)
        .sort((a, b) => b - a)
        .slice(0, top);
      const hits = indexOf(all).search(terms(query), top);
      expect(hits.map(({ score }) => score)).toEqual(expected.map((score) => expect.closeTo(score, 4)));
    }),
  );
});

test("the scan gives dot products at any width, and NaN for passages with no vector", async () => {
  const vectorsOf = (width) =>
    fc.array(fc.float32Array({ minLength: width, maxLength: width, min: -1, max: 1, noNaN: true }), { minLength: 2 });
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 40 }).chain(vectorsOf), ([query, ...vectors]) => {
      const { codes, steps } = packVectors(vectors);
      const scores = new Float32Array(vectors.length + 1);
      scanVectors([{ size: scores.length, vectors: [{ codes, steps }] }], query, scores);
      const plain = vectors.map((_, row) => query.reduce((dot, x, i) => dot + x * codes[row * query.length + i], 0));
      expect([...scores]).toEqual([...plain.map((dot, row) => expect.closeTo(dot * steps[row], 2)), Number.NaN]);
      expect(scores[0]).toBeCloseTo(
        query.reduce((dot, x, i) => dot + x * vectors[0][i], 0),
        0.5,
      );
    }),
  );
});

test("the widest and largest vectors neither overflow a sum nor the kernel's memory", () => {
  const ones = new Float32Array(4096).fill(1);
  const scores = new Float32Array(64);
  scanVectors([{ size: 64, vectors: [packVectors(Array(64).fill(ones))] }], ones, scores);
  expect([...scores]).toEqual(Array(64).fill(expect.closeTo(4096, 1)));
});

test("the kernel's bytes are its source, compiled", async () => {
  const bytes = Buffer.from(await compile("dots.ts", ["simd"], []));
  await expect(`"${bytes.toString("base64")}"\n`).toMatchFileSnapshot("../src/search/dots.json");
});

test("fusion finds by meaning, and by keywords where there is no vector yet", () => {
  const [east, north] = [Float32Array.of(1, 0, 0, 0), Float32Array.of(0, 1, 0, 0)];
  const index = indexOf([["kitten", "lorry", "cat"]], [packVectors([east, north])]);
  expect(index.search(["cat"], 5, east).map((hit) => hit.passage.id)).toEqual(["cat", "kitten"]);
});

test("fixed passages are all ranked, and no others", () => {
  const index = indexOf([["cat", "dog", "cat cat"]], [], new Set(["cat", "dog"]));
  expect(index.search(["cat"], 5).map((hit) => hit.passage.id)).toEqual(["cat", "dog"]);
});

test("terms ignore case, accents and endings, and keep codes whole", () => {
  expect(terms("The Cafés were OPENING")).toEqual(terms("cafe opened"));
  expect(terms("E-417")).toContain(terms("E417")[0]);
  expect(terms("東京都")).toEqual(["東京", "京都", "東", "京", "都"]);
});
