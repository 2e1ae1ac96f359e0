import { at } from "../../core/lists.ts";
import { sum } from "../../core/numbers.ts";
import { throwIfAborted } from "../../core/task.ts";
import type { Scan } from "../ocr/recognise.ts";
import type { Drawer, Reader } from "../reader.ts";
import { compose, type Page } from "./compose.ts";
import type { Line } from "./lines.ts";
import { withPdf } from "./open.ts";
import { picturesOn, readPage } from "./pages.ts";
import { reportOnPages } from "./unread.ts";

/** A page with fewer letters than this may be a scan under a stamp or a header. */
const FEW_LETTERS = 200;
/** The shares of a page that images cover where it is a scan, and where it has a figure. */
const [SCAN, FIGURE] = [0.5, 0.04];
/** So many paths on a page with no text may be letters that were turned into outlines. */
const MANY_PATHS = 20;
/** Looking at pictures means decoding them. After so many figures and no scan, pages with a caption's worth of text are only listed. */
const ENOUGH_FIGURES = 3;
const REPORT_EVERY = 20;

const lettersIn = (lines: Line[]) => sum(lines.map(({ text }) => text.replace(/[^\p{L}\p{N}]+/gu, "").length));

function hasFewLetters(lines: Line[]): boolean {
  return lettersIn(lines.slice(0, 8)) < FEW_LETTERS && lettersIn(lines) < FEW_LETTERS;
}

/** A scan's lines join those of the text layer, which are exact where both have the same place. */
function withScan(page: Page, { lines }: Scan): Page {
  const layer = page.lines.filter((line) => lettersIn([line]) > line.text.length / 4);
  const covers = ({ box: a }: Line, { box: b }: Line) =>
    a.left < b.right && b.left < a.right && a.top < (b.top + b.bottom) / 2 && (b.top + b.bottom) / 2 < a.bottom;
  const fresh = lines.filter(
    (line) => !layer.some((known) => covers(known, line) && known.text.length > line.text.length / 2),
  );
  const above = layer.filter(({ depth }) => depth < 0.5);
  return { ...page, lines: [...above, ...fresh, ...layer.filter((line) => !above.includes(line))] };
}

/** A PDF's text layer, and OCR of each page that has little text there. */
export const read: Reader = (bytes, job) =>
  withPdf(bytes, job, async ({ pdf, draw }) => {
    const pages: Page[] = [];
    const [damaged, pictured, figured]: [number[], number[], number[]] = [[], [], []];
    for (let number = 1; number <= pdf.numPages; number++) {
      throwIfAborted(job.task);
      try {
        const proxy = await pdf.getPage(number);
        const page = await readPage(proxy);
        if (job.scans?.has(number)) pictured.push(number);
        else if (!page.entries.length && hasFewLetters(page.lines)) {
          const isLikeOthers =
            figured.length >= ENOUGH_FIGURES && !pictured.length && lettersIn(page.lines) >= FEW_LETTERS / 2;
          const { cover, paths } = isLikeOthers ? { cover: FIGURE, paths: 0 } : await picturesOn(proxy);
          if (lettersIn(page.lines) ? cover >= SCAN : cover >= FIGURE || paths >= MANY_PATHS) pictured.push(number);
          else if (cover >= FIGURE) figured.push(number);
        }
        pages.push(page);
      } catch {
        damaged.push(number);
        pages.push({ lines: [], entries: [] });
      }
      if (number % REPORT_EVERY === 0) await job.task.report?.({ stage: "text", done: number, total: pdf.numPages });
    }
    let scans = new Map<number, Scan>();
    if (pictured.length) {
      const { scanPages } = await import("../ocr/scan-pages.ts");
      scans = await scanPages(pictured, async (number, pixels) => draw(await pdf.getPage(number), pixels), job);
      for (const [number, scan] of scans) pages[number - 1] = withScan(at(pages, number - 1), scan);
    }
    const content = compose(pages);
    return { ...content, warnings: reportOnPages(content, scans, { damaged, figured }) };
  });

export const draw: Drawer = (bytes, page, pixels, job) =>
  withPdf(bytes, job, async (opened) => opened.draw(await opened.pdf.getPage(page), pixels));
