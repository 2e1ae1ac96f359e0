import { stagedPace, timeLeft } from "../core/pace.ts";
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
  process.stderr.write(`${printable(label)} ${detail}${isTTY ? "" : "\n"}`);
}

const secondsLeft = stagedPace();

export function showProgress(label: string, done: number, total: number): void {
  status(`${label}:`, [`${done} of ${total}`, timeLeft(secondsLeft(label, done, total))].filter(Boolean).join(", "));
}

/** Nothing, where there is no terminal to ask at or the user types nothing. */
export async function askPassword(file: string): Promise<string | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  clearStatus();
  const { default: password } = await import("@inquirer/password");
  const message = printable(`Password for ${file} (Enter to skip):`);
  return password({ message, mask: true }, { output: process.stderr }).catch(() => process.exit(130));
}

export function showModelProgress({ model, stage, done, total }: ModelProgress): void {
  const size = `(${Math.round(total / 1e6)} MB)`;
  const labels = {
    download: `Downloading ${model} ${size}`,
    unpack: `Unpacking ${model}`,
    convert: `Converting ${model}`,
  };
  status(labels[stage], `${Math.floor((100 * done) / total)}%`);
}
