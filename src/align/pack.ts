/** An adapter's two files as one zip, since a page saves and opens one file at a time. */
import { zipStream } from "../archive/zip-writer.ts";
import { GainfulError } from "../core/errors.ts";
import { checkLimit } from "../documents/limits.ts";
import { listZip } from "../documents/zip.ts";
import { PEFT_FILES, type PeftFiles } from "./exchange.ts";

export function packAdapter({ weights, config }: Required<PeftFiles>): Promise<Blob> {
  async function* files() {
    yield { path: PEFT_FILES.weights, content: weights, compress: false };
    yield { path: PEFT_FILES.config, content: config };
  }
  return new Response(zipStream(files())).blob();
}

/** Any file that is not a zip is taken for the weights alone. */
export async function unpackAdapter(file: Blob): Promise<PeftFiles> {
  if ((await file.slice(0, 4).text()) !== "PK\x03\x04") return { weights: file };
  const files = await listZip(file, (_, bytes) => checkLimit("documentUnpacked", bytes));
  const read = (name: string) => files.find(({ path }) => path.split("/").at(-1) === name)?.blob();
  const weights = await read(PEFT_FILES.weights);
  if (!weights) throw new GainfulError("unreadable", `It holds no ${PEFT_FILES.weights}.`);
  return { weights, config: await read(PEFT_FILES.config) };
}
