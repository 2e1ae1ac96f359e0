import { GainfulError } from "../../core/errors.ts";
import { type Files, writeFile } from "../../core/storage.ts";
import { extensionOf, FORMATS } from "../formats.ts";
import { checkLimit } from "../limits.ts";

/** Raise when readers improve, so that adding a file again reads it afresh. */
const READERS_VERSION = 1;
const FOLDER = "ocr";
const FILE_NAME = /(?:^|\/)([a-z]\w{1,30})(?: \(\d+\))?\.traineddata(\.gz)?$/i;

/** Tesseract's codes for the languages that were added to English. */
export async function languageCodes(files: Files): Promise<string[]> {
  return (await files.list(FOLDER)).flatMap((path) => FILE_NAME.exec(path)?.[1] ?? []).sort();
}

const pathOf = (code: string) => `${FOLDER}/${code}.traineddata`;

export async function addedLanguages(files: Files): Promise<Map<string, Blob>> {
  const languages = new Map<string, Blob>();
  for (const code of await languageCodes(files)) languages.set(code, (await files.read(pathOf(code)))!);
  return languages;
}

export async function readersFingerprint(files: Files, name: string): Promise<string> {
  const format = FORMATS.get(extensionOf(name));
  return [READERS_VERSION, ...(format === "pdf" || format === "image" ? await languageCodes(files) : [])].join(" ");
}

/** The file starts with a count of its parts and their offsets. Part 17 is the network that this Tesseract runs. */
function hasNetwork(data: ArrayBuffer): boolean {
  const view = new DataView(data);
  const parts = data.byteLength > 200 ? view.getInt32(0, true) : 0;
  const starts = Array.from({ length: parts > 17 && parts < 25 ? parts : 0 }, (_, i) =>
    view.getBigInt64(4 + 8 * i, true),
  );
  return (starts[17] ?? 0n) > 0n && starts.every((start) => start < data.byteLength);
}

/** Keeps one of Tesseract's `.traineddata` files, and returns its language's code. */
export async function addLanguage(files: Files, name: string, content: Blob): Promise<string> {
  checkLimit("bytes", content.size);
  const [, code, zipped] = FILE_NAME.exec(name) ?? [];
  let size = 0;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      checkLimit("bytes", (size += bytes.length));
      controller.enqueue(bytes);
    },
  });
  const stream = zipped ? content.stream().pipeThrough(new DecompressionStream("gzip")) : content.stream();
  const data = await new Response(stream.pipeThrough(limited)).arrayBuffer().catch(() => new ArrayBuffer(0));
  checkLimit("bytes", size);
  if (!code || !hasNetwork(data)) {
    throw new GainfulError("unreadable", "It is not a language for Tesseract 4 or later, such as deu.traineddata.");
  }
  if (code === "eng") throw new GainfulError("usage", "English is built in.");
  await files.remove(pathOf(code));
  await writeFile(files, pathOf(code), new Uint8Array(data));
  return code;
}

export async function removeLanguage(files: Files, code: string): Promise<void> {
  if (!(await languageCodes(files)).includes(code))
    throw new GainfulError("not-found", `"${code}" has not been added.`);
  await files.remove(pathOf(code));
}
