import { joined, type Marked } from "./text-builder.ts";

export const LIST_MARK = /^(?:[•◦▪■●]|(?:[-–*]|\d{1,3}[.)]|\(\w{1,3}\)|[a-z]\))\s)/;

const WORD = /[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*/gu;
const BROKEN = /(?<![\p{L}\p{M}-])([\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*)-$/u;
const REST = /^[\p{L}\p{M}]+/u;
const UNSPACED = "[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\uff00-\\uffef]";
const NO_SPACE = new RegExp(`${UNSPACED}\\n|\\n${UNSPACED}|\\S[-–—/]\\n`, "u");
/** Only this many characters at a line's end are searched for a broken word. */
const TAIL = 80;

function halves(line: string, next: string): [string, string] | undefined {
  const [head, rest] = [BROKEN.exec(line.slice(-TAIL))?.[1], REST.exec(next)?.[0]];
  return head && rest ? [head, rest] : undefined;
}

/** Joins lines. One that `runsOn` was wrapped, and the others keep their line break. */
export type Mend = <Line extends Marked>(lines: Line[], runsOn?: (line: Line) => boolean) => Marked;

/**
 * Whether a hyphen at a line's end belongs to the word ("open-domain") or to the typesetter ("infor-mation") is told
 * from the spelling in all of `lines`.
 */
export function lineMender(lines: string[]): Mend {
  const words = new Set<string>();
  const broken: [string, string][] = [];
  for (const [i, line] of lines.entries()) {
    const found: string[] = line.toLowerCase().match(WORD) ?? [];
    const ending = halves(line, lines[i + 1] ?? "");
    if (ending) broken.push(ending);
    for (const word of found.slice(Number(halves(lines[i - 1] ?? "", line) !== undefined), ending ? -1 : undefined)) {
      words.add(word);
    }
  }
  const known = (word: string) => words.has(word.toLowerCase());
  const count = (joint: string) => broken.filter((pair) => known(pair.join(joint))).length;
  // Word processors seldom split words, so there a hyphen is most likely the word's own.
  const splitsWords = count("") >= count("-");

  function isSplit(head: string, rest: string): boolean {
    if (known(`${head}-${rest}`)) return false;
    if (known(head + rest)) return true;
    const compound = head.includes("-") ? known(rest) : known(head) && known(rest);
    return splitsWords && !compound && /^\p{Ll}/u.test(rest);
  }

  function mended(line: string, next: string): string {
    const ending = halves(line, next);
    if (ending && isSplit(...ending)) return line.slice(0, -1);
    return NO_SPACE.test(`${line.slice(-2)}\n${next.slice(0, 2)}`) ? line : `${line} `;
  }

  return (group, runsOn = () => true) =>
    joined(
      group.map((line, i) => {
        const next = group[i + 1];
        return next
          ? { marks: line.marks, text: runsOn(line) ? mended(line.text, next.text) : `${line.text}\n` }
          : line;
      }),
    );
}
