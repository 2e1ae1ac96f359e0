import type { Line as Recognised, Word, Worker } from "tesseract.js";
import { at, ranked } from "../../core/lists.ts";
import { median, sum } from "../../core/numbers.ts";
import { type Line, linesOf, type Piece } from "../pdf/lines.ts";
import type { Painter } from "../reader.ts";
import { turnedUpright } from "../turn.ts";

export interface Scan {
  lines: Line[];
  /** Clockwise quarter turns of its writing. */
  turns: number;
  /** Whether much of it could not be made out. */
  doubtful: boolean;
}

/** Tesseract's confidence, from 0 to 100: of a page that is the right way up, and of a line that is worth keeping. */
const [SURE, LEGIBLE] = [75, 45];
/** The shorter side of a page, in points, whatever its pixels. */
const PAGE_WIDTH = 612;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

const lettersOf = ({ text }: Word) => text.replace(/[^\p{L}\p{N}]/gu, "").length;
const wordsOf = (paragraphs: Recognised[][]) => paragraphs.flat().flatMap(({ words }) => words);
const isAcross = ({ bbox, text }: Word) => text.length < 3 || bbox.x1 - bbox.x0 > (bbox.y1 - bbox.y0) / 2;

/** How many letters were read with confidence. Tesseract reads some sideways text too, but in no useful order. */
function sureLetters(paragraphs: Recognised[][]): number {
  return sum(
    wordsOf(paragraphs).map((word) =>
      word.confidence >= SURE && word.text.length > 2 && isAcross(word) ? lettersOf(word) : 0,
    ),
  );
}

function isSure(paragraphs: Recognised[][]): boolean {
  return sureLetters(paragraphs) > 0.55 * sum(wordsOf(paragraphs).map(lettersOf));
}

/** The middle `share` of a picture, turned upright, as a grey PGM file. */
function upright(painter: Painter, picture: OffscreenCanvas, turns: number, share: number) {
  const canvas = turnedUpright(painter, picture, turns, share);
  const { width, height } = canvas;
  const { data } = canvas.getContext("2d")!.getImageData(0, 0, width, height);
  const header = new TextEncoder().encode(`P5 ${width} ${height} 255\n`);
  const file = new Uint8Array(header.length + width * height);
  file.set(header);
  for (let i = 0, to = header.length; i < data.length; i += 4)
    file[to++] = (data[i]! + 2 * data[i + 1]! + data[i + 2]!) >> 2;
  return { file, width, height };
}

function piecesOf(paragraphs: Recognised[][], turns: number, width: number, height: number): Piece[] {
  const points = PAGE_WIDTH / Math.min(width, height);
  const heightOf = (lines: Recognised[]) => median(lines.map(({ rowAttributes }) => rowAttributes.rowHeight));
  const usual = heightOf(paragraphs.flat());
  const onPage = (x: number, y: number) => {
    let point = [x / width, y / height] as const;
    for (let turn = 0; turn < turns; turn++) point = [1 - point[1], point[0]];
    return point;
  };
  return paragraphs.flatMap((lines) => {
    // Heights are measured roughly, so those near the page's usual one are taken for it.
    const tall = Math.abs(heightOf(lines) / usual - 1) < 0.25 ? usual : heightOf(lines);
    return lines.flatMap(({ words, baseline, bbox: line }) =>
      words.map(({ text, bbox }) => {
        const [[x0, y0], [x1, y1]] = [onPage(bbox.x0, line.y0), onPage(bbox.x1, line.y1)];
        const sides = {
          left: Math.min(x0, x1),
          top: Math.min(y0, y1),
          right: Math.max(x0, x1),
          bottom: Math.max(y0, y1),
        };
        return {
          text: /\p{sc=Han}|\p{sc=Hiragana}|\p{sc=Katakana}/u.test(text) ? text : `${text} `,
          size: Math.round(tall * points),
          font: "scan",
          start: bbox.x0 * points,
          width: (bbox.x1 - bbox.x0) * points,
          baseline: ((baseline.y0 + baseline.y1) / 2) * points,
          box: { ...sides, turns, leftward: RIGHT_TO_LEFT.test(text) },
        };
      }),
    );
  });
}

/** Reads a picture of a page. It is tried the way up that is `likely`, and otherwise the way that reads best. */
export async function recognise(
  worker: Worker,
  painter: Painter,
  picture: OffscreenCanvas,
  likely: number,
): Promise<Scan> {
  const attempt = async (turns: number, share: number) => {
    const { file, ...size } = upright(painter, picture, turns, share);
    const { data } = await worker.recognize(file as Buffer, {}, { text: false, blocks: true });
    const paragraphs = (data.blocks ?? []).flatMap((block) => block.paragraphs).map(({ lines }) => lines);
    return { paragraphs, turns, ...size };
  };
  const ways = [0, 1, 2, 3].map((more) => (likely + more) % 4);
  const bestOf = async (share: number) => {
    const tried: Awaited<ReturnType<typeof attempt>>[] = [];
    for (const turns of ways) {
      const { paragraphs } = at(tried, tried.push(await attempt(turns, share)) - 1);
      if (isSure(paragraphs) && sureLetters(paragraphs) >= 30) break;
      if (!paragraphs.length && share < 1) return undefined;
    }
    return at(
      ranked(tried, ({ paragraphs }) => sureLetters(paragraphs)),
      0,
    );
  };
  // A wrong way up takes longer to read than the right one, so a patch decides where it can.
  const patch = await bestOf(0.25);
  const decided = patch && isSure(patch.paragraphs) && sureLetters(patch.paragraphs) >= 15;
  const { paragraphs, turns, width, height } = decided ? await attempt(patch.turns, 1) : (await bestOf(1))!;
  const legible = paragraphs
    .map((lines) => lines.filter(({ confidence, words }) => confidence >= LEGIBLE && words.some(lettersOf)))
    .filter(({ length }) => length);
  const lines = sureLetters(legible) ? linesOf(piecesOf(legible, turns, width, height)) : [];
  return { lines, turns, doubtful: !isSure(paragraphs) };
}
