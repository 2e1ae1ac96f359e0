import { at, ranked } from "../core/lists.ts";
import { argmax } from "../core/numbers.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** How far below the best logit a token may be and still win by keeping to the source. */
const REACH = 10;
/** Tokens that are read ahead. Each costs a small part of what a pass of its own would. */
const AHEAD = 5;
/** The same for free text. With the token before them they fill one or two of the kernels' tiles of 4. */
const ECHOED = { unsure: 3, sure: 7 };
/** In tokens: how much of the text's end must stand elsewhere to be sure, and the most that is compared. */
const [SURE_ECHO, LONGEST_ECHO] = [4, 12];
const LETTER = /[\p{L}\p{N}]/u;

/** Whether `text` stands in `source` from the start of a word, and if it is `complete`, up to the end of one. */
function standsIn(source: string, text: string, complete: boolean): boolean {
  for (let place = source.indexOf(text); text && place >= 0; place = source.indexOf(text, place + 1)) {
    const cutsWord = (offset: number) => LETTER.test(source[offset - 1] ?? "") && LETTER.test(source[offset] ?? "");
    if (!cutsWord(place) && !(complete && cutsWord(place + text.length))) return true;
  }
  return false;
}

/** The likeliest token with which the text is still a quotation from the source, whatever its case, if one is in reach. */
export function quotingToken(
  tokenizer: Pick<Tokenizer, "decode" | "stops">,
  { source, written }: { source?: string; written: number[] },
  logits: Float32Array,
): number | undefined {
  if (!source) return undefined;
  const floor = at(logits, argmax(logits)) - REACH;
  const near: number[] = [];
  for (let token = 0; token < logits.length; token++) if (logits[token]! > floor) near.push(token);
  const folded = source.toLowerCase();
  return ranked(near, (token) => at(logits, token)).find((token) => {
    const ends = tokenizer.stops.has(token);
    const text = tokenizer.decode(ends ? written : [...written, token]);
    // A character may span tokens. Until its last arrives, it decodes as a replacement mark.
    const settled = text.replace(/\uFFFD+$/, "");
    const next = folded.includes(settled.toLowerCase()) && settled !== text;
    return next || (LETTER.test(settled) && standsIn(folded, settled.toLowerCase(), ends));
  });
}

/** The tokens that follow if the text goes on quoting its source. */
export function quotedNext(
  tokenizer: Pick<Tokenizer, "encode">,
  { source = "", text, written }: { source?: string; text: string; written: number[] },
): number[] {
  const place = text ? source.toLowerCase().indexOf(text.toLowerCase()) : -1;
  if (place < 0) return [];
  const tokens = tokenizer.encode(text + source.slice(place + text.length).slice(0, 8 * AHEAD));
  return written.every((token, i) => token === tokens[i]) ? tokens.slice(written.length, written.length + AHEAD) : [];
}

/** The tokens that came next where the end of the text last stood, in the prompt or in the text itself. */
export function echoedNext({ prompt, written }: { prompt: number[]; written: number[] }): number[] {
  const known = [...prompt, ...written];
  let [longest, next] = [0, 0];
  for (let end = known.length - 1; end > 0 && written.length; end--) {
    let length = 0;
    while (length < LONGEST_ECHO && length < end && known[end - 1 - length] === at(known, -1 - length)) length++;
    if (length > longest) [longest, next] = [length, end];
  }
  return known.slice(next, next + (longest && ECHOED[longest < SURE_ECHO ? "unsure" : "sure"]));
}
