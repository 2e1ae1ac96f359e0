import { type Evidence, evidenceText } from "../core/documents.ts";
import { GainfulError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import type { Generator, Request } from "../core/models.ts";
import { type AnswerLength, answerPrompt, STYLES } from "./prompts.ts";
import { quotable } from "./quotable.ts";

/** Text averages far fewer characters a token than this, so longer excerpts need not be tokenised to be cut. */
const CHARACTERS_PER_TOKEN = 8;

/** The prompt for some evidence, which is cut from its end until `reserve` tokens are left for the answer. */
export function fitContext(
  generator: Generator,
  length: AnswerLength,
  question: string,
  evidence: Evidence,
  reserve = STYLES[length].decoding.maxTokens,
): Request & { evidence: Evidence } {
  const longest = generator.contextTokens * CHARACTERS_PER_TOKEN;
  const kept = evidence.map((excerpt) => ({ ...excerpt, end: Math.min(excerpt.end, excerpt.start + longest) }));
  for (;;) {
    const prompt = answerPrompt(generator, length, question, evidenceText(kept));
    const excess = prompt.length + reserve - generator.contextTokens;
    if (excess <= 0)
      return { evidence: kept, prompt, source: length === "short" ? quotable(question, kept) : undefined };
    if (!kept.length)
      throw new GainfulError("limit", "The question and answer are too long for the model. Shorten them.");
    const last = at(kept, -1);
    last.end -= Math.max(16, Math.ceil(((last.end - last.start) * excess) / prompt.length));
    if (last.end <= last.start) kept.pop();
  }
}
