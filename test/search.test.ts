import fc from "fast-check";
import { expect, test } from "vitest";
import { terms } from "../src/core/terms.ts";
import { buildPostings, keywordScores } from "../src/search/keywords.ts";
import { SearchIndex } from "../src/search/search-index.ts";
import { packVectors, scanVectors } from "../src/search/vectors.ts";
import { passage } from "./fixtures.ts";

const word = fc.constantFrom("ant", "bee", "cat", "dog", "eel", "fox", "an", "été", "猫", "zebra");
const text = fc.array(word, { minLength: 1, maxLength: 12 }).map((words) => `${words.join(" ")} end`);
const documents = fc.array(fc.array(text, { minLength: 1, maxLength: 8 }), { minLength: 1, maxLength: 4 });
const segment = (texts, vectors = []) => ({
  passages: texts.map((each) => passage(each, each)),
  postings: buildPostings(texts),
  vectors,
});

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

test("BM25 over segments equals plain BM25 over all passages", () => {
  fc.assert(
    fc.property(documents, text, (all, query) => {
      const expected = plainBm25(all.flat(), terms(query));
      const scores = [...keywordScores(all.map(buildPostings), terms(query))];
      expect(scores).toEqual(expected.map((score) => expect.closeTo(score, 4)));
    }),
  );
});

test("a search returns the highest scores, in order", () => {
  fc.assert(
    fc.property(documents, word, fc.integer({ min: 1, max: 5 }), (all, query, top) => {
      const expected = plainBm25(all.flat(), terms(query))
        .filter(Boolean)
        .sort((a, b) => b - a)
        .slice(0, top);
      const hits = new SearchIndex(all.map((texts) => segment(texts))).search(terms(query), top);
      expect(hits.map(({ score }) => score)).toEqual(expected.map((score) => expect.closeTo(score, 4)));
    }),
  );
});

test("stored vectors keep their dot products", () => {
  const vector = fc.float32Array({ minLength: 8, maxLength: 8, min: -1, max: 1, noNaN: true });
  fc.assert(
    fc.property(fc.array(vector, { minLength: 1 }), vector, (vectors, query) => {
      const scores = new Float32Array(vectors.length);
      scanVectors(packVectors(vectors), query, scores, 0);
      const exact = vectors.map((each) => each.reduce((dot, x, i) => dot + x * query[i], 0));
      expect([...scores]).toEqual(exact.map((dot) => expect.closeTo(dot, 1)));
    }),
  );
});

test("fusion finds by meaning, and by keywords where there is no vector yet", () => {
  const [east, north] = [Float32Array.of(1, 0, 0, 0), Float32Array.of(0, 1, 0, 0)];
  const index = new SearchIndex([segment(["kitten", "lorry", "cat"], [packVectors([east, north])])]);
  expect(index.search(["cat"], 5, east).map((hit) => hit.passage.id)).toEqual(["cat", "kitten"]);
});

test("fixed passages are all ranked, and no others", () => {
  const index = new SearchIndex([segment(["cat", "dog", "cat cat"])], new Set(["cat", "dog"]));
  expect(index.search(["cat"], 5).map((hit) => hit.passage.id)).toEqual(["cat", "dog"]);
});

test("terms ignore case, accents and endings, and keep codes whole", () => {
  expect(terms("The Cafés were OPENING")).toEqual(terms("cafe opened"));
  expect(terms("E-417")).toContain(terms("E417")[0]);
  expect(terms("東京都")).toEqual(["東京", "京都", "東", "京", "都"]);
});
