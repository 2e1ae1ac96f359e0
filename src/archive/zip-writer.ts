import { BlobReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core.js";
import "../documents/zip.ts";

export interface Packed {
  path: string;
  content: Blob;
  /** Default true. */
  compress?: boolean;
}

/** A zip archive as a stream, which holds one file in memory at most. A failure to make a file fails the stream. */
export function zipStream(files: AsyncIterable<Packed>): ReadableStream<Uint8Array<ArrayBuffer>> {
  let fail: (error: unknown) => void;
  const { readable, writable } = new TransformStream({
    start: (controller) => (fail = (error) => controller.error(error)),
  });
  const write = async () => {
    const zip = new ZipWriter(writable);
    for await (const { path, content, compress = true } of files) {
      await zip.add(path, new BlobReader(content), compress ? {} : { level: 0 });
    }
    await zip.close();
  };
  write().catch((error) => fail(error));
  return readable;
}
