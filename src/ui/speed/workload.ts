import type { CorpusRow } from "../../browser/timings.ts";
import { seeded, shuffled } from "../../core/random.ts";

export interface Workload {
  passages: CorpusRow[];
  questions: { question: string; answers: string[] }[];
}

/** Sentences added to a section, which brings it to about 130 tokens. */
const BORROWED = 4;

const QUESTIONS = [
  ["What fuel does the backup generator run on?", "diesel"],
  ["Where was the station manager born?", "Bergen"],
  ["How many pairs did the last puffin census find?", "8,400"],
  ["Who chairs the charity that runs the station?", "Helen Marwick"],
  ["What is the home port of the supply boat?", "Scrabster"],
  ["What instrument does the keeper of the storm log play?", "cello"],
  ["Which channel does the coastguard keep watch on?", "16"],
  ["Where is the foundation that pays for seal tagging based?", "Gothenburg"],
  ["How often must the filter's cartridge be replaced?", "90 days"],
  ["Who holds the key to the medicine cabinet?", "Ines Carvalho"],
  ["In which city is the company that built the wave buoy headquartered?", "Kiel"],
  ["When was the strongest gust in the storm log?", "1993"],
  ["Who looks after the winch?", "Callum Baird"],
  ["How many litres do the rain tanks hold?", "18,000"],
] as const;

/** `count` different passages: the sample handbook's sections in turn, each followed by sentences drawn from the others. */
export function sampleWorkload(handbook: string, count: number): Workload {
  const sections = [...handbook.matchAll(/^## (.+)\s+(.+)/gm)];
  const sentences = sections.flatMap(([, , text = ""]) => text.split(/(?<=\.) /));
  const random = seeded(1);
  const passages = Array.from({ length: count }, (_, i) => {
    const [, title = "", text] = sections[i % sections.length]!;
    return { _id: `${i}`, title, text: [text, ...shuffled(sentences, random).slice(0, BORROWED)].join(" ") };
  });
  return { passages, questions: QUESTIONS.map(([question, answer]) => ({ question, answers: [answer] })) };
}
