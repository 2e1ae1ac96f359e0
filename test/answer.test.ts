import * as fc from "fast-check";
import { expect, test } from "vitest";
import { quotable } from "../src/answer/quotable.ts";
import { checkedReply } from "../src/answer/reply.ts";
import { wholePassage } from "../src/core/documents.ts";
import { isClosed, offersChoice } from "../src/core/question-forms.ts";
import { passage } from "./fixtures.ts";

const boat = passage("The Marigold was built in 1987. Her home port is Scrabster.", "boat", "Boats");
const reply = (answer, evidence = [wholePassage(boat)]) =>
  checkedReply("When was the supply boat built?", answer, { evidence, context: evidence });

test("an answer in the evidence's words cites the sentence that has them", () => {
  expect(reply("1987")).toMatchObject({
    source: "documents",
    sentences: [{ supported: true, citations: [{ passage: "boat", quote: "The Marigold was built in 1987." }] }],
  });
});

test.each(["1978", "It was not built in 1987.", "supply", "Aberdeen"])("%s is not shown as sourced", (answer) => {
  expect(reply(answer)).toMatchObject({ source: "memory", sentences: [{ supported: false, citations: [] }] });
});

test("a bare yes is a reading of the evidence, and never a quotation", () => {
  expect(reply("Yes")).toMatchObject({ source: "documents", sentences: [{ supported: false }] });
  expect(reply("Yes", [])).toMatchObject({ source: "memory" });
});

test("the pseudo-passage is never cited or listed as a source", () => {
  const memory = wholePassage({ ...boat, id: "memory", document: "" });
  expect(reply("1987", [memory])).toMatchObject({ source: "memory", passages: [], memory: boat.text });
});

const excerpts = fc.array(
  fc
    .tuple(fc.nat(50), fc.integer({ min: 1, max: 30 }))
    .map(([start, size]) => ({ passage: boat, start, end: Math.min(start + size, boat.text.length) })),
  { minLength: 1 },
);

test("every quote stands in the passage that it cites", async () => {
  await fc.assert(
    fc.property(excerpts, (evidence) => {
      const { sentences, passages } = reply("Marigold", evidence);
      expect(passages).toHaveLength(1);
      for (const { quote } of sentences.flatMap(({ citations }) => citations))
        expect(passages[0].text).toContain(quote);
    }),
  );
});

test.each([
  ["Is the boat red?", "closed"],
  ["Is the boat red or blue?", "choice"],
  ["Which is older, the Marigold or the Petrel?", "choice"],
  ["Between the Marigold and the Petrel, which is older?", "choice"],
  ["Can you tell me where the boat is?", "open"],
  ["What is the distance between Wick and Thurso?", "open"],
  ["Who wrote Trick or Treat?", "open"],
])("%s is %s", (question, form) => {
  expect([isClosed(question), offersChoice(question)]).toEqual([form === "closed", form === "choice"]);
});

test("a title is quotable unless the question names it, and an option only if the evidence is about it", () => {
  const evidence = [wholePassage(passage("She was built in 1987.", "boat", "Fleet › Marigold"))];
  expect(quotable("Which boat was built in 1987?", evidence)).toContain("Marigold");
  expect(quotable("When was the Marigold built?", evidence)).toBe("She was built in 1987.");
  expect(quotable("Which is older, the Petrel or the Marigold?", evidence)).toBe("Marigold");
  expect(quotable("Is the Marigold old?", evidence)).toBe("yes\nno");
});
