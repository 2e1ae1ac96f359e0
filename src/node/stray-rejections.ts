/**
 * pdf.js reads ahead in the page tree, and never awaits what it then has no use for. In a damaged file that leaves a
 * rejection which a browser only logs, and for which Node ends the process. The damage itself is reported as usual.
 */
export function isFromPdfJs(reason: unknown): boolean {
  return String((reason as Error | undefined)?.stack).includes("pdf.worker.mjs");
}

function overlook(reason: unknown): void {
  // Any other ends the process as before, unless the program has a listener of its own.
  if (!isFromPdfJs(reason) && process.listenerCount("unhandledRejection") === 1) throw reason;
}

export function overlookPdfRejections(): void {
  if (!process.listeners("unhandledRejection").includes(overlook)) process.on("unhandledRejection", overlook);
}
