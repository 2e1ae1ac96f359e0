import { createQueue, throwIfAborted } from "../../core/task.ts";
import type { Job } from "../reader.ts";
import { recognise, type Scan } from "./recognise.ts";
import { startTesseract } from "./tesseract.ts";

/** A letter page at 300 dots an inch. */
const SCAN_PIXELS = 8.4e6;

/** OCR of some pages, several at once. Each result is reported, so that an interrupted reading can go on from there. */
export async function scanPages(
  numbers: number[],
  draw: (page: number, pixels: number) => Promise<OffscreenCanvas>,
  { platform, task, scans: earlier }: Job,
): Promise<Map<number, Scan>> {
  const scans = new Map(earlier as Map<number, Scan> | undefined);
  const waiting = numbers.filter((page) => !scans.has(page));
  const [setting, painter] = [await platform.ocr(), await platform.painter()];
  const inTurn = createQueue();
  let likely = 0;
  const lane = async () => {
    const worker = await startTesseract(setting);
    try {
      for (let page = waiting.shift(); page; page = waiting.shift()) {
        throwIfAborted(task);
        const number = page;
        const scan = await recognise(worker, painter, await inTurn(() => draw(number, SCAN_PIXELS)), likely);
        likely = scan.turns;
        scans.set(page, scan);
        await task.report?.({ stage: "ocr", done: scans.size, total: numbers.length, scan: [page, scan] });
      }
    } finally {
      waiting.length = 0;
      await worker.terminate();
    }
  };
  await task.report?.({ stage: "ocr", done: scans.size, total: numbers.length });
  const lanes = await Promise.allSettled(Array.from({ length: Math.min(setting.workers, waiting.length) }, lane));
  for (const outcome of lanes) if (outcome.status === "rejected") throw outcome.reason;
  return scans;
}
