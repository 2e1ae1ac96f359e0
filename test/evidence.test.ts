import * as fc from "fast-check";
import { expect, test } from "vitest";
import { evidenceText, excerptText, titled } from "../src/core/documents.ts";
import { chooseEvidence } from "../src/engine/selection.ts";
import { proposeEvidence } from "../src/gain/candidates.ts";
import { chooseAnswer, leavesDoubt } from "../src/gain/choice.ts";
import { findComparison } from "../src/gain/comparison.ts";
import { Coverage } from "../src/gain/coverage.ts";
import { findLinks } from "../src/gain/hop.ts";
import { proposeReadings } from "../src/gain/readings.ts";
import { findSpots } from "../src/gain/spots.ts";
import { KeywordIndex } from "../src/search/keywords.ts";
import { SearchIndex } from "../src/search/search-index.ts";
import { termBags } from "../src/search/term-bags.ts";
import { passage } from "./fixtures.ts";

/** Each row is a title and a text. */
function collection(question, ...rows) {
  const passages = rows.map(([title, text], i) => ({ ...passage(text, String(i), title), start: 1000 * i }));
  const segment = { size: passages.length, vectors: [], passage: (i) => passages[i], passageId: (i) => passages[i].id };
  const keywords = new KeywordIndex();
  keywords.add(segment, termBags(passages.map(titled)));
  const index = new SearchIndex([segment], keywords.over([segment]));
  return { passages, coverage: new Coverage(question, index) };
}

function readingsOf(coverage, found) {
  const readings = proposeReadings(coverage, found, findLinks(coverage, found));
  return readings.map((reading) => ({ ...reading, input: { text: evidenceText(reading.evidence) } }));
}

const spotAt = (coverage, reading, start, end) =>
  findSpots(coverage.question, [reading], [{ score: 0, spans: [{ start, end, probability: 1 }] }]);

const roof = collection(
  "Where is the firm that did the roof repair?",
  ["", "The roof was repaired in May. The repair was done by Norrell Slate."],
  ["", "Norrell Slate. It was founded in 1961, by two brothers, and has its yard in Bangor near the old quay today."],
  ["", "The garden is watered daily."],
);

test("a second hop follows a name into an untitled passage, whose excerpts keep the name that it opens with", () => {
  const hop = readingsOf(roof.coverage, [roof.passages[0]]).find(({ link }) => link);
  const start = hop.input.text.indexOf("Bangor");
  const { proposals } = proposeEvidence(roof.coverage, spotAt(roof.coverage, hop, start, start + 6));
  const texts = Object.fromEntries(proposals.map(({ kind, evidence }) => [kind, evidenceText(evidence)]));
  expect(texts.phrase).toBe("Norrell Slate its yard in Bangor near the");
  expect(texts.clause).toBe("Norrell Slate and has its yard in Bangor near the old quay today.");
  expect(texts.bridge).toMatch(
    /^The roof The repair was done by Norrell Slate.\nNorrell Slate It was founded.*today.$/,
  );
});

test("wherever a span lies, its place has its text, and the evidence around it holds it without overlaps", async () => {
  const titledToo = collection(
    "Who mended the roof?",
    ["Roof", "The roof was mended by Ann Lee. It leaks."],
    ["Ann Lee", "Ann Lee is a slater (retired); she lives in Wick."],
  );
  const cases = [roof, titledToo].flatMap(({ coverage, passages }) =>
    readingsOf(coverage, [passages[0]]).map((reading) => ({ coverage, reading })),
  );
  await fc.assert(
    fc.property(fc.constantFrom(...cases), fc.nat(), ({ coverage, reading }, n) => {
      const words = [...reading.input.text.matchAll(/\w+/g)];
      const { 0: word, index } = words[n % words.length];
      const spots = spotAt(coverage, reading, index, index + word.length);
      const { place } = spots[0];
      expect(place.start === place.end ? place.passage.title : excerptText(place)).toContain(word);
      for (const { evidence } of proposeEvidence(coverage, spots).proposals) {
        expect(evidenceText(evidence)).toContain(word);
        for (const [i, { passage, start, end }] of evidence.entries()) {
          expect(end).toBeGreaterThan(start);
          if (evidence[i - 1]?.passage === passage) expect(start).toBeGreaterThanOrEqual(evidence[i - 1].end);
        }
      }
    }),
    { numRuns: 300 },
  );
});

const FILMS = [
  ["Cold Water", "Cold Water is a 1990 film directed by Ana Reyes."],
  ["First Light", "First Light is a 1995 film directed by Tom Vester."],
  ["Ana Reyes", "Ana Reyes (1950 – 2001) was a director."],
  ["Tom Vester", "Tom Vester (1931 – 2010) was a director."],
];

test.each([
  ["Which came out earlier, First Light or Cold Water?", "Cold Water"],
  ["Which is more recent, Cold Water or First Light?", "First Light"],
  ["Which film has the director who was born earlier, Cold Water or First Light?", "First Light"],
  ["Which film has the director who died first, First Light or Cold Water?", "Cold Water"],
  ["Which is longer, Cold Water or First Light?", "unsettled"],
  ["Who directed Cold Water?", undefined],
])("%s: %s", (question, expected) => {
  for (const rows of [FILMS, FILMS.map(([title, text]) => ["", `${title}. ${text}`])]) {
    const { coverage, passages } = collection(question, ...rows);
    const comparison = findComparison(coverage, passages.slice(0, 2));
    const { guesses } = proposeEvidence(coverage, [], comparison);
    expect(comparison && (guesses[0]?.text ?? "unsettled")).toBe(expected);
  }
});

test("evidence with a negative gain is dropped, unless there is no other", () => {
  const offered = (...gains) => chooseEvidence({ candidates: gains.map((gain) => ({ gain })) }, "gain", "short");
  expect(offered(2, 1, -1)).toEqual([{ gain: 2 }, { gain: 1 }]);
  expect(offered(-1, -2)).toEqual([{ gain: -1 }]);
});

test("an answer that echoes the question leaves doubt, and loses to one that the guesses bear out", () => {
  const [question, guesses] = ["Who directed Cold Water?", [{ text: "Ana Reyes", probability: 0.9 }]];
  const drafts = ["Cold Water", "Ana Reyes"].map((text) => ({ text, certainties: [-0.2, -0.2] }));
  expect(drafts.map((draft) => leavesDoubt(question, draft, guesses))).toEqual([true, false]);
  expect(chooseAnswer(question, drafts, guesses)).toBe(1);
});
