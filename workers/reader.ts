import { serve } from "../src/browser/bridge.ts";
import { readDocument } from "../src/documents/read.ts";

const FOLDER = "/node_modules/pdfjs-dist/cmaps/";
const maps = import.meta.glob<string>("/node_modules/pdfjs-dist/cmaps/*.bcmap", {
  query: "?url",
  import: "default",
  eager: true,
  exhaustive: true,
});

async function characterMap(name: string): Promise<Uint8Array> {
  const url = maps[FOLDER + name];
  if (!url) throw new Error(`There is no character map named ${name}`);
  return new Uint8Array(await (await fetch(url)).arrayBuffer());
}

const reader = { read: (name: string, content: Blob) => readDocument(name, content, { characterMap }) };
export type Reader = typeof reader;

serve(reader);
