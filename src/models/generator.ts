import { GainfulError } from "../core/errors.ts";
import { at, chunks } from "../core/lists.ts";
import type { Decoder, Decoding, Draft, Generator, Read, Request } from "../core/models.ts";
import { argmax, logSumExp } from "../core/numbers.ts";
import { type Random, seeded } from "../core/random.ts";
import { throwIfAborted } from "../core/task.ts";
import { echoedNext, quotedNext, quotingToken } from "./quoting.ts";
import { sample, withinRange } from "./sampling.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** Every branch attends over the slots of all, so more at once is slower. */
const MOST_BRANCHES = 8;

interface Writing extends Request, Draft {
  written: number[];
  random?: Random;
}

function penalise(logits: Float32Array, written: number[], penalty: number): void {
  for (const token of new Set(written)) logits[token]! *= logits[token]! > 0 ? 1 / penalty : penalty;
}

/** Adds the likeliest token or a sampled one, and says whether the text goes on. */
function advance(tokenizer: Tokenizer, writing: Writing, logits: Float32Array, decoding: Decoding): boolean {
  if (decoding.repetitionPenalty) penalise(logits, writing.written, decoding.repetitionPenalty);
  const { random } = writing;
  const token = random
    ? sample(logits, withinRange(logits), decoding.temperature ?? 1, random)
    : (quotingToken(tokenizer, writing, logits) ?? argmax(logits));
  writing.certainties.push(at(logits, token) - logSumExp(logits));
  if (tokenizer.stops.has(token)) return false;
  writing.written.push(token);
  // A character may span tokens. Until its last arrives, it decodes as a replacement mark.
  const text = tokenizer
    .decode(writing.written)
    .trimStart()
    .replace(/\uFFFD+$/, "");
  const lineEnd = decoding.oneLine ? text.indexOf("\n") : -1;
  writing.text = lineEnd < 0 ? text : text.slice(0, lineEnd);
  return lineEnd < 0 && writing.written.length < decoding.maxTokens;
}

/** Takes a token from each row, until one differs from the token that was read ahead in its place. */
function advanceOver(
  tokenizer: Tokenizer,
  writing: Writing,
  { tokens }: Read,
  rows: Float32Array[],
  decoding: Decoding,
) {
  for (const row of rows) {
    if (!advance(tokenizer, writing, row, decoding)) return false;
    if (at(writing.written, -1) !== tokens[writing.prompt.length + writing.written.length - 1]) break;
  }
  return true;
}

/** Prompts and decoding, the same over either back end. */
export function createGenerator(
  decoder: Decoder,
  tokenizer: Tokenizer,
  { fingerprint, contextTokens }: Pick<Generator, "fingerprint" | "contextTokens">,
): Generator {
  const width = decoder.branches ? MOST_BRANCHES : 1;
  const together = async (reads: Read[]) => {
    const { tokens, count } = at(reads, 0);
    return decoder.branches ? decoder.branches(reads) : [await decoder.logits(tokens, count)];
  };
  const branches: Generator["branches"] = async (reads) => {
    const longest = Math.max(...reads.map(({ tokens }) => tokens.length));
    if (longest > contextTokens) {
      throw new GainfulError("limit", `That needs ${longest} tokens, and the model reads ${contextTokens}.`);
    }
    const rows: Float32Array[][] = [];
    for (const group of chunks(reads, width)) rows.push(...(await together(group)));
    return rows;
  };
  // Several texts side by side already fill a pass.
  const likelyNext = (writing: Writing, texts: number) =>
    writing.source || texts > 1 ? quotedNext(tokenizer, writing) : echoedNext(writing);
  const drafts: Generator["drafts"] = async (requests, decoding, task = {}) => {
    const all = requests.map(
      ({ prompt, source, seed }): Writing => ({
        prompt,
        source,
        random: seed === undefined ? undefined : seeded(seed),
        written: [],
        text: "",
        certainties: [],
      }),
    );
    for (let going of chunks(all, width)) {
      while (going.length) {
        throwIfAborted(task);
        // A quotation's next words are read along, and kept as far as the model would have written them.
        const reads = going.map((writing) => {
          const known = [...writing.prompt, ...writing.written];
          const ahead = decoder.branches
            ? likelyNext(writing, going.length).slice(0, contextTokens - known.length)
            : [];
          return { tokens: [...known, ...ahead], count: 1 + ahead.length };
        });
        const rows = await branches(reads);
        going = going.filter((writing, i) => advanceOver(tokenizer, writing, at(reads, i), at(rows, i), decoding));
        if (going[0] === all[0]) await task.report?.(at(all, 0).text);
      }
    }
    return all.map(({ text, certainties }) => ({ text: text.trimEnd(), certainties }));
  };
  return {
    fingerprint,
    contextTokens,
    branches,
    drafts,
    logits: async (tokens, count) => at(await branches([{ tokens, count }]), 0),
    generate: async (prompt, decoding, task) => at(await drafts([{ prompt }], decoding, task), 0).text,
    tokenize: (text) => tokenizer.encode(text),
    prompt: (messages) => tokenizer.chat(messages),
  };
}
