import { type Files, writeFile } from "../core/storage.ts";
import type { OnnxDecoder } from "./onnx-decoder.ts";
import type { Prepared } from "./prepare.ts";

/**
 * Has a decoder hold the start that every prompt shares. Its keys and values are kept beside the model, after the
 * count of its tokens and the tokens, because reading them back is far quicker than computing them.
 */
export async function holdPrefix(files: Files, { folder }: Prepared, decoder: OnnxDecoder, tokens: number[]) {
  const [path, head] = [`${folder}/prefix`, Float32Array.of(tokens.length, ...tokens)];
  const bytes = await files
    .read(path)
    .then((file) => file?.arrayBuffer())
    .catch(() => undefined);
  const saved = bytes && new Float32Array(bytes, 0, bytes.byteLength >> 2);
  if (
    saved &&
    head.every((value, i) => saved[i] === value) &&
    (await decoder.restore(tokens, saved.subarray(head.length)))
  )
    return;
  const content = new Blob([head, ...(await decoder.prefill(tokens))]);
  // With no room for it, the next start only takes longer.
  await files
    .remove(path)
    .then(() => writeFile(files, path, content))
    .catch(() => {});
}
