import { labelExample, targetFor } from "../src/train/label.ts";

/** One small question, labelled by a real generator. */
export async function labelledLesson(generator) {
  const texts = [
    "The ferry is blue and leaves from the east pier.",
    "The home port of the ferry is Scrabster.",
    "Bread is baked daily.",
  ];
  const evidence = texts.map((text, i) => ({ key: String(i), text, features: [i / 2, 1] }));
  const example = { id: "ferry", question: "What is the home port of the ferry?", answers: ["Scrabster"], evidence };
  const labels = await labelExample(generator, example, 0.5);
  return { example, labels, target: targetFor(example, labels) };
}
