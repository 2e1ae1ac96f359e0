import type { ModelProgress } from "../models/prepare.ts";

/** A document must not be able to send escape sequences to a terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

let lastStatus = { label: "", time: 0 };

function clearStatus(): void {
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}

/** A result: one JSON object on a line, or text for people. */
export function print(json: boolean | undefined, row: object, text: string): void {
  clearStatus();
  console.log(json ? JSON.stringify(row) : printable(text));
}

export function warn(message: string): void {
  clearStatus();
  console.error(printable(message));
}

/** Progress. A terminal gets one line that changes, and a log gets a line now and then. */
export function status(label: string, detail: string): void {
  const { isTTY } = process.stderr;
  if (label === lastStatus.label && Date.now() - lastStatus.time < (isTTY ? 100 : 15_000)) return;
  lastStatus = { label, time: Date.now() };
  clearStatus();
  process.stderr.write(`${label} ${detail}${isTTY ? "" : "\n"}`);
}

export function showModelProgress({ model, stage, done, total }: ModelProgress): void {
  const label = stage === "download" ? `Downloading ${model} (${Math.round(total / 1e6)} MB)` : `Converting ${model}`;
  status(label, `${Math.floor((100 * done) / total)}%`);
}
