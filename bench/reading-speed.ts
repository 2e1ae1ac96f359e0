/** Times reading a long PDF beside bare pdf.js, as the best of three: `node bench/reading-speed.ts PDF`. */
import { readFile } from "node:fs/promises";
import { nodeReaders } from "../src/node/readers.ts";
import { show, timed } from "./scale/timing.ts";
import { dataFolder } from "./sets.ts";

const bytes = await readFile(dataFolder(process.argv[2]));

async function bare(): Promise<void> {
  const { getDocument } = await import("pdfjs-dist/legacy/build/pdf.mjs");
  const task = getDocument({ data: new Uint8Array(bytes), verbosity: 0 });
  const pdf = await task.promise;
  for (let page = 1; page <= pdf.numPages; page++) await (await pdf.getPage(page)).getTextContent();
  await task.destroy();
}

const best = { oursMs: Infinity, bareMs: Infinity };
for (let round = 0; round < 3; round++) {
  best.oursMs = Math.min(best.oursMs, await timed(() => nodeReaders.read("long.pdf", new Blob([bytes]))));
  best.bareMs = Math.min(best.bareMs, await timed(bare));
}
show({ ...best, ratio: best.oursMs / best.bareMs });
